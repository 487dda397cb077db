title: Observatory
description: Generates, searches, draws and rewinds universes, loads real systems, and edits them in batches.
version: 0.1.0
state: universes
limits:
  - {name: batch-commands, value: 100000, description: Commands in one send_universe_commands call.}
  - {name: page-bytes, value: 30000, description: "Bytes of entries in one page; a longer page ends early and says where to go on."}
  - {name: batch-bytes, value: 536870912, description: "Bytes of entities that the commands of one call read and write, counted each time."}
  - {name: read-bytes, value: 134217728, description: "Bytes of entities that one call reads, each counted once, with 400 more."}
  - {name: entity-bytes, value: 33554432, description: Bytes of one body or other entity.}
  - {name: generated-bodies, value: 100000, description: Bodies that generate_universe may bring a universe to.}
  - {name: seed-bytes, value: 1000, description: Bytes of the seed of generate_universe.}
  - {name: catalogue-bytes, value: 1048576, description: Bytes of one system's XML.}
  - {name: catalogue-bodies, value: 1000, description: Bodies in one system's XML.}
