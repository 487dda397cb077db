description: One parameter, its value and its mappings.
allOf:
  - $ref: mapping.yaml
  - $ref: setting.yaml
  - type: object
    properties:
      previous_value: {type: number, description: 'After a write, what it replaced.'}
