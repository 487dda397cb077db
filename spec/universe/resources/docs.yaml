name: universe_docs
title: Universe manual
description: The universe manual as JSON, with a title, a version and five sections.
uri: docs://universe
mimeType: application/json
documentation: json
