title: Course
description: Authors a vue-skuilder course, and tries navigation strategies before learners meet them.
instructions: >-
  Course: a stored strategy is live for every learner, and can be neither updated nor deleted. Read its class's schema
  (read_course strategies://schema/CLASS), try it as a draft in preview_pipeline, and only then call create_strategy.
flags:
  - name: course
    default: demo
    placeholder: ID
    description: The course to work on.
  - name: couchdb
    placeholder: URL
    description: >-
      Works on a live course in CouchDB, not the embedded store. Give the server's URL with --course, or the URL of the
      course's database. Credentials go in the URL, or in COUCHDB_USERNAME and COUCHDB_PASSWORD.
limits:
  - {name: import-documents, value: 500000, description: Documents in one import.}
  - {name: import-bytes, value: 268435456, description: Bytes of JSON in one export folder.}
  - {name: config-bytes, value: 1048576, description: Bytes in a new strategy's config.}
  - {name: card-bytes, value: 262144, description: Bytes in a card's data.}
  - {name: page-bytes, value: 30000, description: Bytes of items in a list or a preview that was given no limit.}
  - {name: id-bytes, value: 850, description: Bytes in an imported document's id.}
