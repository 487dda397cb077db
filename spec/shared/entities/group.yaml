$ref: group-patch.yaml
x-blanks: drop
description: A cluster of systems and other groups.
required: [id, name, parentGroupId, children]
