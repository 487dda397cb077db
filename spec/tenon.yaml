name: tenon
title: Tenon
version: 0.1.0
output: generated
toolsets: [universe, observatory, course, disting, schedule]
flags:
  - name: db
    placeholder: URL
    secret: true
    description: A postgres:// URL to store data in. Without it, data goes to SQLite in the data directory.
package:
  description: Edits solar systems, tunes courses, patches a disting NT and plans projects.
  author: The Tenon authors
  license: MIT
lint:
  ignore:
    tool-count: Five toolsets in one server. A client that stops at 40 tools is given --toolsets.
