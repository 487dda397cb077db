name: strategy_roles
description: The strategy classes, and what each does.
uri: strategies://roles
output:
  x-go-name: ClassList
  type: object
  required: [roles, total]
  properties:
    roles:
      type: array
      items:
        x-go-name: ClassSummary
        type: object
        required: [implementingClass, role, description]
        properties:
          implementingClass: {type: string}
          role: {$ref: ../schemas/role.yaml}
          description: {type: string}
    total: {type: integer}
