{type: string, format: password}
