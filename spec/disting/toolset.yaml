title: disting NT
description: Builds, edits and backs up patches on an Expert Sleepers disting NT over MIDI, or on a built-in simulator.
instructions: >-
  disting NT: start with get_current_preset, and make a whole patch with build_preset. Slots count from 0 and run in order, and a slot hears only what
  earlier slots wrote. Audio and CV travel on buses (Input 1, Output 3, Aux 2): route by setting a bus parameter
  to a label, and modulate with set_parameter_mapping. Nothing is saved until manage_preset saves it. A result with
  "simulated": true came from the simulator and no module was changed: tell the user so.
failure: {$ref: schemas/failure.yaml}
flags:
  - name: disting
    default: auto
    placeholder: PORT
    description: >-
      How to reach the disting NT: auto (a module on USB, otherwise the simulator), sim, midi:NAME or
      serial:PATH[@BAUD].
  - name: disting-id
    type: integer
    default: 0
    placeholder: N
    description: The module's SysEx ID setting, 0 to 126.
  - name: disting-catalogue
    placeholder: FILE
    description: A JSON file of algorithms for the simulator to offer in place of its own.
limits:
  - {name: slots, value: 40, description: Slots in a preset. Older firmware stops at 32.}
  - {name: preset-name, value: 20, description: Characters in a preset's name.}
  - {name: slot-name, value: 23, description: Characters in a slot's name.}
  - {name: parameter-text, value: 63, description: Characters written to a text parameter.}
  - {name: preset-bytes, value: 40000, description: Bytes in a get_current_preset result when detail is left out.}
  - {name: undo-edits, value: 50, description: Edits that can be undone. Older ones are forgotten.}
  - {name: request-ids, value: 100, description: Results remembered by requestId. Older ones are forgotten.}
  - {name: catalogue-bytes, value: 16777216, description: Bytes in a simulator catalogue file.}
  - {name: transfer-files, value: 2000, description: 'Files and folders in one backup, restore or pack.'}
  - {name: transfer-bytes, value: 67108864, description: 'Bytes that one backup, restore or pack transfers.'}
