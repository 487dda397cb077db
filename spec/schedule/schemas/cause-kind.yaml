type: string
description: >-
  report: progress, or the lack of it. edit: a change to the request. leave: time off. link: a predecessor moved.
  resource: it waits for a resource, or that changed. replan: the planner's own choice, as to keep a deadline.
enum: [report, edit, leave, link, resource, replan]
