name: page
title: The Gantt page
description: Shows the plan beside a tool's result, in a client that has MCP Apps.
uri: ui://tenon/schedule
meta: {ui: {prefersBorder: true}}
