name: create_universe
title: Create a universe
description: >-
  Creates a universe and gives its id: empty, from a state, or a real system from the Open Exoplanet Catalogue, on its
  true orbits.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
view: ui://tenon/universe
input:
  type: object
  additionalProperties: false
  required: [name]
  properties:
    name: {type: string, minLength: 1, maxLength: 200, description: It need not be unique.}
    state:
      $ref: ../../shared/partial-state.yaml
      x-advertise:
        type: object
        additionalProperties: true
        description: As get_universe_state returns it.
    catalogue: {type: string, description: The XML of one <system>.}
    path: {type: string, description: A file of that XML.}
    encoding: {type: string, description: "The file's, if it is not Unicode."}
    unitsPerAU: {type: number, minimum: 0.000001, maximum: 1000000, description: "One true scale for every orbit, in place of scales chosen to be seen."}
    requestId: {$ref: ../../shared/request-id.yaml}
output:
  $ref: ../schemas/universe-summary.yaml
  required: [warnings]
  properties:
    scale: {$ref: ../schemas/catalogue-scale.yaml}
    derived:
      type: array
      description: The values that the catalogue lacks, and what was put in their place.
      items: {$ref: ../schemas/derived-value.yaml}
    warnings: {type: array, items: {type: string}}
examples:
  - input: {name: Alpha Centauri}
  - description: A real system.
    input:
      name: 51 Pegasi
      catalogue: <system><star><name>51 Peg</name><mass>1.04</mass><planet><name>51 Peg b</name><period>4.23</period></planet></star></system>
