$ref: group-patch.yaml
description: A cluster of systems and other groups.
required: [id, name, parentGroupId, children]
