type: object
description: The value of each fluent. One that is not listed is false, or 0 where it is counted.
additionalProperties: {$ref: fluent-value.yaml}
