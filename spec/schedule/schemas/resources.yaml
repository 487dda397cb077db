type: object
description: The resources, by name.
additionalProperties: {$ref: supply.yaml}
