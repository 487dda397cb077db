description: Time units from the start or, with a start_date, an ISO 8601 date or date and time.
anyOf:
  - {type: number}
  - {type: string}
