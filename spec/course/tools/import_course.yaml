name: import_course
title: Import a course
description: >-
  Loads a vue-skuilder static export folder (path) or a list of CouchDB documents (documents) into this course, with ids
  and unknown fields unchanged. Everything is checked first, and one bad document refuses the whole import. A document
  replaces the stored one of the same id, except that a tag keeps its other cards and a stored strategy never changes.
  Imported strategies go live. To keep courses apart, start the server with another --course.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  properties:
    path: {type: string, minLength: 1, description: "The folder that holds manifest.json, or a JSON file of documents. Not over HTTP."}
    documents:
      type: array
      description: >-
        Instead of path. Each has an _id and, but for CourseConfig, a docType: CARD, DISPLAYABLE_DATA, TAG,
        NAVIGATION_STRATEGY or another. Rows of _all_docs?include_docs=true are taken too.
      items: {$ref: ../schemas/document.yaml}
output:
  type: object
  required: [success, courseId, imported, added, replaced, unchanged, byType, warnings]
  properties:
    success: {type: boolean}
    courseId: {type: string}
    imported: {type: integer, description: "Documents added, replaced or found unchanged."}
    added: {type: integer}
    replaced: {type: integer}
    unchanged: {type: integer}
    byType: {type: object, additionalProperties: {type: integer}}
    warnings: {$ref: ../schemas/strings.yaml}
examples:
  - description: A card, its text and a tag.
    input:
      documents:
        - _id: dd-gato
          docType: DISPLAYABLE_DATA
          id_datashape: default.datashape.Blanks
          data: [{name: Input, data: "A cat is un {{gato}}."}]
        - _id: c-gato
          docType: CARD
          id_displayable_data: [dd-gato]
          id_view: default.question.BlanksCard.FillInView
          elo: {global: {score: 950, count: 0}, tags: {}, misc: {}}
        - {_id: TAG-animals, docType: TAG, name: animals, taggedCards: [c-gato]}
