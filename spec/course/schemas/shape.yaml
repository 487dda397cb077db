type: object
required: [name, description, schema, category, examples, fields]
properties:
  name: {type: string}
  description: {type: string}
  schema: {description: "The JSON Schema of a card's data, or null if the course has none."}
  category: {const: course-content}
  examples: {type: array, description: The data of some of its cards., items: {$ref: document.yaml}}
  fields: {$ref: strings.yaml}
