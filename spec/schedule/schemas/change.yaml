type: object
additionalProperties: false
required: [id, change]
properties:
  id: {type: string}
  change:
    type: string
    x-go-name: ChangeKind
    description: "moved: it starts at another time. reassigned: it keeps its start, with another mode, method or resource. resized: only its end differs."
    enum: [moved, resized, reassigned, added, removed]
  old_start: {type: number}
  old_end: {type: number}
  old_start_date: {type: string}
  old_end_date: {type: string}
  new_start: {type: number}
  new_end: {type: number}
  new_start_date: {type: string}
  new_end_date: {type: string}
  slip: {type: number, description: "How much later it ends, in time units; negative if sooner."}
  cause: {$ref: cause.yaml}
