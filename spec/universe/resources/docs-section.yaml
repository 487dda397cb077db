name: universe_docs_section
title: Universe manual section
description: One section of the universe manual.
uri: docs://universe/{sectionId}
mimeType: text/markdown
parameters:
  sectionId:
    type: string
    enum: [system-overview, universe-structure, commands-reference, validation-rules, realtime-streaming]
documentation: markdown
section: "{sectionId}"
