description: A predecessor's id, or a link with a type and lags.
anyOf:
  - {type: string}
  - {$ref: link.yaml}
