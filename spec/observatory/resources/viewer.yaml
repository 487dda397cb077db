name: viewer
title: The universe viewer
description: Shows the moving universe beside a tool's result, in a client that has MCP Apps.
uri: ui://tenon/universe
meta: {ui: {prefersBorder: true}}
