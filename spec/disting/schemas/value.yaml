description: A number in display units, an enum's label or index, or the text of a text parameter.
anyOf:
  - {type: number}
  - {type: string, maxLength: 200}
