description: A number, or text as shown.
anyOf:
  - {type: number}
  - {type: string, maxLength: 200}
