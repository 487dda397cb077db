name: open_ticket
aliases: [create_ticket]
description: Returns the ticket as it was understood, with a link to it.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
state: ticket/{id}
timeout: 5s
attachments: true
input: {$ref: ../schemas/ticket.yaml}
output: {$ref: ../schemas/ticket.yaml}
examples:
  - input: {title: Leak, price: 1.50, login: {user: sam, password: open sesame}}
    output: {title: Leak, price: 1.5, login: {user: sam}}
