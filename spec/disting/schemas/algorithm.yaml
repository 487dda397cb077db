type: object
required: [guid, name]
properties:
  guid: {type: string}
  name: {type: string, description: 'The slot''s name, which is the algorithm''s until it is renamed.'}
