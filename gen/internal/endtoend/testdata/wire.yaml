# Each way in which a value can be written, for the judge.
openapi: 3.0.3
info: {title: Wire, version: "1"}
servers: [{url: "http://api.invalid"}]
x-values:
  scalar: &scalar {type: integer}
  list: &list {type: array, minItems: 1, items: {type: string, pattern: "^[a-z]{2,5}$"}}
  object: &object {$ref: "#/components/schemas/Point"}
paths:
  /path_simple_joined_scalar/{v}: {get: {operationId: path_simple_joined_scalar, parameters: [{name: v, in: path, required: true, style: simple, explode: false, schema: *scalar}]}}
  /path_simple_joined_list/{v}: {get: {operationId: path_simple_joined_list, parameters: [{name: v, in: path, required: true, style: simple, explode: false, schema: *list}]}}
  /path_simple_joined_object/{v}: {get: {operationId: path_simple_joined_object, parameters: [{name: v, in: path, required: true, style: simple, explode: false, schema: *object}]}}
  /path_label_joined_scalar/{v}: {get: {operationId: path_label_joined_scalar, parameters: [{name: v, in: path, required: true, style: label, explode: false, schema: *scalar}]}}
  /path_label_joined_list/{v}: {get: {operationId: path_label_joined_list, parameters: [{name: v, in: path, required: true, style: label, explode: false, schema: *list}]}}
  /path_label_joined_object/{v}: {get: {operationId: path_label_joined_object, parameters: [{name: v, in: path, required: true, style: label, explode: false, schema: *object}]}}
  /path_matrix_joined_scalar/{v}: {get: {operationId: path_matrix_joined_scalar, parameters: [{name: v, in: path, required: true, style: matrix, explode: false, schema: *scalar}]}}
  /path_matrix_joined_list/{v}: {get: {operationId: path_matrix_joined_list, parameters: [{name: v, in: path, required: true, style: matrix, explode: false, schema: *list}]}}
  /path_matrix_joined_object/{v}: {get: {operationId: path_matrix_joined_object, parameters: [{name: v, in: path, required: true, style: matrix, explode: false, schema: *object}]}}
  /query_form_joined_scalar: {get: {operationId: query_form_joined_scalar, parameters: [{name: v, in: query, required: true, style: form, explode: false, schema: *scalar}]}}
  /query_form_joined_list: {get: {operationId: query_form_joined_list, parameters: [{name: v, in: query, required: true, style: form, explode: false, schema: *list}]}}
  /query_form_joined_object: {get: {operationId: query_form_joined_object, parameters: [{name: v, in: query, required: true, style: form, explode: false, schema: *object}]}}
  /header_simple_joined_scalar: {get: {operationId: header_simple_joined_scalar, parameters: [{name: v, in: header, required: true, style: simple, explode: false, schema: *scalar}]}}
  /header_simple_joined_list: {get: {operationId: header_simple_joined_list, parameters: [{name: v, in: header, required: true, style: simple, explode: false, schema: *list}]}}
  /header_simple_joined_object: {get: {operationId: header_simple_joined_object, parameters: [{name: v, in: header, required: true, style: simple, explode: false, schema: *object}]}}
  /query_spaceDelimited_joined_list: {get: {operationId: query_spaceDelimited_joined_list, parameters: [{name: v, in: query, required: true, style: spaceDelimited, explode: false, schema: *list}]}}
  /query_pipeDelimited_joined_list: {get: {operationId: query_pipeDelimited_joined_list, parameters: [{name: v, in: query, required: true, style: pipeDelimited, explode: false, schema: *list}]}}
  /path_simple_exploded_scalar/{v}: {get: {operationId: path_simple_exploded_scalar, parameters: [{name: v, in: path, required: true, style: simple, explode: true, schema: *scalar}]}}
  /path_simple_exploded_list/{v}: {get: {operationId: path_simple_exploded_list, parameters: [{name: v, in: path, required: true, style: simple, explode: true, schema: *list}]}}
  /path_simple_exploded_object/{v}: {get: {operationId: path_simple_exploded_object, parameters: [{name: v, in: path, required: true, style: simple, explode: true, schema: *object}]}}
  /path_label_exploded_scalar/{v}: {get: {operationId: path_label_exploded_scalar, parameters: [{name: v, in: path, required: true, style: label, explode: true, schema: *scalar}]}}
  /path_label_exploded_list/{v}: {get: {operationId: path_label_exploded_list, parameters: [{name: v, in: path, required: true, style: label, explode: true, schema: *list}]}}
  /path_label_exploded_object/{v}: {get: {operationId: path_label_exploded_object, parameters: [{name: v, in: path, required: true, style: label, explode: true, schema: *object}]}}
  /path_matrix_exploded_scalar/{v}: {get: {operationId: path_matrix_exploded_scalar, parameters: [{name: v, in: path, required: true, style: matrix, explode: true, schema: *scalar}]}}
  /path_matrix_exploded_list/{v}: {get: {operationId: path_matrix_exploded_list, parameters: [{name: v, in: path, required: true, style: matrix, explode: true, schema: *list}]}}
  /path_matrix_exploded_object/{v}: {get: {operationId: path_matrix_exploded_object, parameters: [{name: v, in: path, required: true, style: matrix, explode: true, schema: *object}]}}
  /query_form_exploded_scalar: {get: {operationId: query_form_exploded_scalar, parameters: [{name: v, in: query, required: true, style: form, explode: true, schema: *scalar}]}}
  /query_form_exploded_list: {get: {operationId: query_form_exploded_list, parameters: [{name: v, in: query, required: true, style: form, explode: true, schema: *list}]}}
  /query_form_exploded_object: {get: {operationId: query_form_exploded_object, parameters: [{name: v, in: query, required: true, style: form, explode: true, schema: *object}]}}
  /header_simple_exploded_scalar: {get: {operationId: header_simple_exploded_scalar, parameters: [{name: v, in: header, required: true, style: simple, explode: true, schema: *scalar}]}}
  /header_simple_exploded_list: {get: {operationId: header_simple_exploded_list, parameters: [{name: v, in: header, required: true, style: simple, explode: true, schema: *list}]}}
  /header_simple_exploded_object: {get: {operationId: header_simple_exploded_object, parameters: [{name: v, in: header, required: true, style: simple, explode: true, schema: *object}]}}
  /query_spaceDelimited_exploded_list: {get: {operationId: query_spaceDelimited_exploded_list, parameters: [{name: v, in: query, required: true, style: spaceDelimited, explode: true, schema: *list}]}}
  /query_pipeDelimited_exploded_list: {get: {operationId: query_pipeDelimited_exploded_list, parameters: [{name: v, in: query, required: true, style: pipeDelimited, explode: true, schema: *list}]}}
  /query_deepObject_exploded_object: {get: {operationId: query_deepObject_exploded_object, parameters: [{name: v, in: query, required: true, style: deepObject, explode: true, schema: *object}]}}
  /cookie_form_joined_scalar: {get: {operationId: cookie_form_joined_scalar, parameters: [{name: v, in: cookie, required: true, style: form, explode: false, schema: *scalar}]}}
  /cookie_form_joined_list: {get: {operationId: cookie_form_joined_list, parameters: [{name: v, in: cookie, required: true, style: form, explode: false, schema: *list}]}}
  /cookie_form_joined_object: {get: {operationId: cookie_form_joined_object, parameters: [{name: v, in: cookie, required: true, style: form, explode: false, schema: *object}]}}
  /cookie_form_exploded_scalar: {get: {operationId: cookie_form_exploded_scalar, parameters: [{name: v, in: cookie, required: true, style: form, explode: true, schema: *scalar}]}}
  /search:
    get:
      operationId: search
      parameters:
        - {name: "page[size]", in: query, schema: {type: number}}
        - {name: $filter, in: query, allowReserved: true, schema: {type: string}}
        - {name: where, in: query, content: {application/json: {schema: *object}}}
        - {name: X-Key, in: header, required: true, schema: {type: string}}
      security: [{key: []}]
  /json:
    put:
      operationId: put_json
      requestBody: {required: true, content: {application/merge-patch+json: {schema: {$ref: "#/components/schemas/Account"}}}}
  /form:
    post:
      operationId: post_form
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: {type: object, required: [name], properties: {name: {type: string}, tags: *list, pipes: *list, ids: *list}}
            encoding: {tags: {style: form, explode: false}, pipes: {style: pipeDelimited, explode: false}}
  /parts:
    post:
      operationId: post_parts
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema: {type: object, required: [file], properties: {file: {type: string, format: binary}, at: *object, tags: *list}}
            encoding: {file: {contentType: application/octet-stream}}
  /text:
    post:
      operationId: post_text
      requestBody: {required: true, content: {text/plain: {schema: {type: string}}}}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
  schemas:
    Point: {type: object, required: [x, y], properties: {x: {type: integer}, y: {type: boolean}}}
    Account:
      type: object
      required: [id, password]
      properties:
        id: {type: integer, readOnly: true}
        password: {type: string, writeOnly: true}
        balance: {type: number, nullable: true}
