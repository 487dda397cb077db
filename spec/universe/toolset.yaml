title: Universe
description: Reads and edits solar systems with the 25 commands of the solar-system-constructor editor.
version: 0.1.0
instructions: >-
  A new store holds the universe "sol". Call list_universe_commands for examples and recipes before editing one;
  docs://universe is the manual.
state: universes
limits:
  - {name: rest-body-bytes, value: 10485760, description: Bytes in the body of a REST request.}
  - {name: name-characters, value: 200, description: "Characters of a universe's name. A longer one in a REST request is cut, with a warning."}
