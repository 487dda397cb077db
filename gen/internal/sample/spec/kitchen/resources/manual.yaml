name: manual
description: One section of the manual.
uri: docs://kitchen/{id}
documentation: markdown
section: "{id}"
