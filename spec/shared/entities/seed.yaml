x-go-type: json.RawMessage
anyOf: [{type: string}, {type: number}]
