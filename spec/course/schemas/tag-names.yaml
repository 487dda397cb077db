type: array
maxItems: 100
items: {type: string, minLength: 1, maxLength: 200}
