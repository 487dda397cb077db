type: object
description: "{fluent: value}, {fluent: {min, max}} or {fluent: {not}}."
additionalProperties: {$ref: condition.yaml}
