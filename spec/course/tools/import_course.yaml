name: import_course
title: Import a course
description: >-
  Loads cards from CSV, TSV or .xlsx (columns Question, Answer, and optionally Wrong, Tags, Elo, Media, Id), Anki's text
  export or vue-skuilder's bulk text; or a static course folder, or documents. One bad row stores nothing. Loading again
  adds nothing, and updates the rows that have an id.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false}
blanks: drop
heavy: true
input:
  type: object
  additionalProperties: false
  properties:
    path: {type: string, minLength: 1, description: A file or folder. Not over HTTP.}
    content: {type: string, description: A file's text.}
    documents: {type: array, description: "CouchDB documents, each with its _id.", items: {$ref: ../schemas/document.yaml}}
    format: {x-go-name: ImportFormat, type: string, enum: [csv, tsv, xlsx, anki, bulk, json], description: Told from the content by default.}
    columns:
      type: object
      description: '{field: heading}, such as {"question": "Spanish"}.'
      maxProperties: 20
      additionalProperties: {type: string}
    sheet: {type: string, description: A workbook's sheet.}
    encoding: {type: string, description: Such as windows-1251.}
    dryRun: {type: boolean, default: false, description: Stores nothing.}
    overwrite: {type: boolean, default: false, description: Replaces cards that were edited since.}
    confirm: {$ref: ../schemas/confirm-blank.yaml}
output:
  type: object
  required: [success, courseId, imported, added, replaced, unchanged, kept, byType, format, dryRun, warnings]
  properties:
    success: {type: boolean}
    courseId: {type: string}
    imported: {type: integer, description: "The sum of the next four. They count a sheet's cards, or else documents."}
    added: {type: integer}
    replaced: {type: integer}
    unchanged: {type: integer}
    kept: {type: integer, description: "Edited since their last import, and so not overwritten."}
    byType: {type: object, additionalProperties: {type: integer}}
    format: {type: string, description: What the input was read as.}
    dryRun: {type: boolean}
    columns: {type: object, description: The heading that each field was read from., additionalProperties: {type: string}}
    tags: {type: object, description: "A sheet's first 100 tags, with their numbers of cards.", additionalProperties: {type: integer}}
    sample:
      type: array
      description: A sheet's first cards.
      items:
        x-go-name: ImportedCard
        type: object
        required: [line, cardId, text]
        properties:
          line: {type: integer}
          cardId: {type: string}
          text: {type: string}
    warnings: {$ref: ../schemas/strings.yaml}
examples:
  - description: Two rows of a spreadsheet.
    input:
      content: |
        Question,Answer,Wrong,Tags,Elo
        A dog is un,perro,,animals,900
        A ___ is un caballo.,horse,cow|hen,animals,1000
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
