type: object
additionalProperties: false
required: [id, title, status, opened, votes, labels]
properties:
  id: {type: string, format: uuid, x-go-type: string}
  title: {type: string, minLength: 1, maxLength: 200}
  status: {type: string, enum: [open, waiting, closed]}
  opened: {type: string, format: date-time}
  assignee: {type: string, pattern: "^[a-z][a-z0-9]*([._-][a-z0-9]+)*$"}
  key: {type: string, pattern: "^[A-Z]+-[0-9]+$"}
  reporter: {type: string, format: email}
  link: {type: string, format: uri}
  votes: {type: integer, minimum: 0}
  score: {type: number, minimum: 0, maximum: 1}
  labels: {type: array, maxItems: 10, uniqueItems: true, items: {type: string}}
