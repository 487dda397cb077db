type: object
required: [_id, name, description, implementingClass, role, hasLearnableWeight, staticWeight]
properties:
  _id: {type: string, x-go-field: ID}
  name: {type: string}
  description: {type: string}
  implementingClass: {type: string}
  role: {$ref: role.yaml}
  hasLearnableWeight: {type: boolean}
  staticWeight: {type: boolean}
