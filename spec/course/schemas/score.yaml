x-go-type: json.RawMessage
description: A number, or "Infinity".
anyOf: [{type: number}, {type: string}]
