name: universe_structure
title: Universe Structure
description: The nine state fields and every entity.
uri: docs://solar-system-constructor/universe-structure
mimeType: text/markdown
documentation: markdown
section: universe-structure
