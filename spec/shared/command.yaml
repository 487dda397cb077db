type: object
description: One edit to a universe, chosen by its type.
oneOf:
  - $ref: commands/tick.yaml
  - $ref: commands/add-star.yaml
  - $ref: commands/update-star.yaml
  - $ref: commands/remove-star.yaml
  - $ref: commands/attach-star.yaml
  - $ref: commands/detach-star.yaml
  - $ref: commands/add-group.yaml
  - $ref: commands/update-group.yaml
  - $ref: commands/remove-group.yaml
  - $ref: commands/add-to-group.yaml
  - $ref: commands/remove-from-group.yaml
  - $ref: commands/move-to-group.yaml
  - $ref: commands/set-small-body-fields.yaml
  - $ref: commands/update-small-body-field.yaml
  - $ref: commands/remove-small-body-field.yaml
  - $ref: commands/set-protoplanetary-disks.yaml
  - $ref: commands/add-protoplanetary-disk.yaml
  - $ref: commands/update-protoplanetary-disk.yaml
  - $ref: commands/remove-protoplanetary-disk.yaml
  - $ref: commands/set-nebulae.yaml
  - $ref: commands/update-nebula.yaml
  - $ref: commands/remove-nebula.yaml
  - $ref: commands/update-ring.yaml
  - $ref: commands/remove-ring.yaml
  - $ref: commands/replace-snapshot.yaml
