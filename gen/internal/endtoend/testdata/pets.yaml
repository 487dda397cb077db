openapi: 3.0.3
info: {title: Pets, version: "1"}
security: [{bearer: []}]
paths:
  /pets/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getPet
      parameters:
        - {name: id, in: query, schema: {type: integer, minimum: 0, exclusiveMinimum: true}}
        - {name: tags, in: query, schema: {type: array, items: {type: string}}}
        - {name: fields, in: query, explode: false, schema: {type: array, items: {type: string}}}
        - $ref: "#/components/parameters/Trace"
      responses:
        200:
          description: The pet.
          content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}
  /pets:
    post:
      security: [{apiKey: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}
      responses: {204: {description: Stored.}}
  /login:
    post:
      operationId: login
      requestBody:
        content: {application/x-www-form-urlencoded: {schema: {type: object, properties: {user: {type: string}}}}}
      responses: {200: {description: Signed in.}}
  /photos:
    put:
      operationId: upload
      requestBody:
        content: {multipart/form-data: {schema: {type: object, properties: {photo: {type: string, format: binary}}}}}
      responses: {201: {description: Stored.}}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    apiKey: {type: apiKey, in: query, name: key}
  parameters:
    Trace: {name: X-Trace, in: header, schema: {type: string}}
  schemas:
    Pet:
      oneOf: [{$ref: "#/components/schemas/Cat"}, {$ref: "#/components/schemas/Dog"}]
      discriminator:
        propertyName: kind
        mapping: {cat: "#/components/schemas/Cat", dog: "#/components/schemas/Dog"}
    Animal:
      type: object
      required: [id]
      properties:
        id: {type: integer, format: int64, readOnly: true}
        kind: {type: string}
        name: {type: string, nullable: true, example: Tom}
    Cat:
      allOf:
        - $ref: "#/components/schemas/Animal"
        - properties: {kittens: {type: array, items: {$ref: "#/components/schemas/Pet"}}}
    Dog:
      allOf: [{$ref: "#/components/schemas/Animal"}, {properties: {rival: {nullable: true, allOf: [{$ref: "#/components/schemas/Cat"}]}}}]
