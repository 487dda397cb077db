name: commands_reference
title: Commands Reference
description: The 25 commands by category, with their parameters.
uri: docs://solar-system-constructor/commands-reference
mimeType: text/markdown
documentation: markdown
section: commands-reference
