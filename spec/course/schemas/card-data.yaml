x-go-type: json.RawMessage
type: [object, string, array]
