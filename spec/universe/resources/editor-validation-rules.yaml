name: validation_rules
title: Validation Rules
description: What is refused, and what earns a warning.
uri: docs://solar-system-constructor/validation-rules
mimeType: text/markdown
documentation: markdown
section: validation-rules
