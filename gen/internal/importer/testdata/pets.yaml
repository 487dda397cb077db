openapi: 3.0.3
info: {title: T, version: 1}
servers: [{url: "http://{host}:{port}/v1", variables: {host: {default: 127.0.0.1}, port: {default: 18765}}}]
paths:
  /pets:
    get:
      parameters:
        - {name: f, in: query, explode: false, schema: {type: object, properties: {a: {type: string}}}}
      responses: {200: {description: x, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Pet'}}}}}}
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Pet'}}}}
      responses: {default: {description: x, content: {application/json: {schema: {$ref: '#/components/schemas/Node'}}}}}
    put:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Node'}}}}
      responses: {204: {description: x}}
  /pets/: {get: {responses: {}}}
  /pets/{id}: {get: {responses: {}}}
  /pets/id: {get: {responses: {}}}
  /up:
    post:
      requestBody: {content: {multipart/form-data: {schema: {allOf: [{$ref: '#/components/schemas/Up'},{properties: {n: {type: string, nullable: true}}}]}}}}
      responses: {}
components:
  schemas:
    Id: {type: integer, readOnly: true}
    Up: {type: object, properties: {file: {type: string, format: binary}}}
    Pet: {type: object, required: [kind], properties: {kind: {type: string}}, discriminator: {propertyName: kind}, oneOf: [{$ref: '#/components/schemas/Cat'},{$ref: '#/components/schemas/Dog'}]}
    Cat: {allOf: [{$ref: '#/components/schemas/Pet'},{type: object, properties: {lives: {type: integer}}}]}
    Dog: {allOf: [{$ref: '#/components/schemas/Pet'},{type: object, properties: {bark: {type: string}}}]}
    Node: {type: object, required: [id], properties: {id: {$ref: '#/components/schemas/Id'}, next: {nullable: true, allOf: [{$ref: '#/components/schemas/Node'}]}, v: {anyOf: [{type: string},{$ref: '#/components/schemas/Node'}]}}}
