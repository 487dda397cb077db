name: system_overview
title: System Overview
description: What a universe is, which tool does what, and recipes.
uri: docs://solar-system-constructor/system-overview
mimeType: text/markdown
documentation: markdown
section: system-overview
