title: Course
description: Builds a vue-skuilder flashcard course from a spreadsheet, simulates a class on it, and exports it.
instructions: >-
  Course: load cards with import_course, and finish with export_course. A stored strategy can be neither updated nor
  deleted: try it as a draft in simulate_learners or preview_pipeline, and only then call create_strategy.
flags:
  - name: course
    default: demo
    placeholder: ID
    description: The course to work on.
  - name: couchdb
    placeholder: URL
    secret: true
    description: >-
      Works on a live course in CouchDB, not the embedded store. Give the server's URL with --course, or the URL of the
      course's database. Credentials go in the URL, or in COUCHDB_USERNAME and COUCHDB_PASSWORD.
limits:
  - {name: import-documents, value: 250000, description: Documents in one import.}
  - {name: import-bytes, value: 134217728, description: Bytes of JSON in one file or export folder.}
  - {name: import-steps, value: 40000000, description: "Steps to read one import of documents. A key, a value and 32 bytes each take one for every level that they are in."}
  - {name: sheet-bytes, value: 33554432, description: "Bytes in a sheet or a text of cards, and in the cards that it gives."}
  - {name: sheet-with-media-bytes, value: 100663296, description: "Bytes in a sheet that has media in its cells."}
  - {name: document-bytes, value: 8388608, description: "Bytes in an imported document, apart from its media and its taggedCards."}
  - {name: sheet-cards, value: 100000, description: Cards from one sheet or text.}
  - {name: import-taggings, value: 500000, description: Entries of taggedCards in one import of documents.}
  - {name: new-taggings, value: 300000, description: "Tags put on cards by one sheet, or one tag_card call."}
  - {name: tag-characters, value: 200, description: Characters in a new tag's name.}
  - {name: media-file-bytes, value: 16777216, description: Bytes in one picture or sound.}
  - {name: media-bytes, value: 134217728, description: Bytes of pictures and sound in one import.}
  - {name: plan-steps, value: 50000000, description: Steps in one scoring of a session.}
  - {name: simulated-minutes, value: 1000000, description: "Learners times days times minutes a day, doubled with a draft."}
  - {name: simulated-steps, value: 300000000, description: "Steps in one simulation, in equal shares for its pupils. Scoring a card takes two or more."}
  - {name: config-bytes, value: 1048576, description: Bytes in a new strategy's config.}
  - {name: card-bytes, value: 262144, description: Bytes in a card's data.}
  - {name: page-bytes, value: 30000, description: Bytes of items in a list or a preview that was given no limit.}
  - {name: id-bytes, value: 850, description: Bytes in an imported document's id.}
