$ref: group-patch.yaml
x-blanks: drop
description: The group. Its id is ignored.
required: [name, parentGroupId, children]
