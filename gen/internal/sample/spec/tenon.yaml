name: sample
version: 1.2.3
toolsets: [kitchen, desk]
overrides:
  - {format: uuid, goType: github.com/google/uuid.UUID}
  - {format: decimal, goType: github.com/shopspring/decimal.Decimal}
