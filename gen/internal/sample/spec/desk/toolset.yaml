title: Ticket desk
flags:
  - {name: grace, type: duration, default: 90s, description: How long a ticket may wait.}
errors:
  - {code: closed, description: The ticket is closed already.}
