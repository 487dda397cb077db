type: string
minLength: 1
maxLength: 400
