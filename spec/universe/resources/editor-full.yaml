name: full_documentation
title: Full Documentation
description: The whole universe manual.
uri: docs://solar-system-constructor/full
mimeType: text/markdown
documentation: markdown
