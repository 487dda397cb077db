type: object
properties:
  table: {type: string, pattern: "^[a-z][0-9]{1,2}$"}
  waiter: {type: [string, "null"], minLength: 1}
  tip: {anyOf: [{$ref: ../../shared/money.yaml}, {type: "null"}]}
  rush: {type: boolean, default: true}
  size: {type: string, enum: [small, medium, large, x-large, x_large], default: medium}
  wait: {anyOf: [{type: number, minimum: 0}, {type: string, pattern: "^PT[0-9]+M$"}]}
  seed: {type: [string, number], x-go-type: json.RawMessage}
  code: {type: [string, integer]}
  exact: {type: number, multipleOf: 0.01, x-go-type: json.Number}
  at: {type: string, format: date-time}
  dishes: {type: array, maxItems: 3, items: {$ref: dish.yaml}}
  labels: {type: array, uniqueItems: true, items: {type: string}, default: [dine-in]}
  stock: {type: object, propertyNames: {minLength: 2}, additionalProperties: {type: integer}}
  recipe: {$ref: step.yaml}
  guest:
    type: object
    x-near-miss: refuse
    properties: {allergies: {type: array, items: {type: string}}, phone: {type: string}, email: {type: string, format: email}}
    oneOf: [{required: [phone]}, {required: [email]}]
