title: Observatory
description: Creates, searches, draws and rewinds universes, and edits them in batches.
version: 0.1.0
state: universes
limits:
  - {name: batch-commands, value: 100000, description: Commands in one send_universe_commands call.}
  - {name: page-bytes, value: 30000, description: "Bytes of entries in one page; a longer page ends early and says where to go on."}
