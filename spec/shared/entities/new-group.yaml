$ref: group-patch.yaml
description: The group. Its id is ignored.
required: [name, parentGroupId, children]
