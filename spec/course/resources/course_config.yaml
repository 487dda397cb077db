name: course_config
description: The course's settings, and statistics of its cards' ratings.
uri: course://config
output:
  x-go-name: CourseOverview
  type: object
  required: [courseId, config, eloStats]
  properties:
    courseId: {type: string}
    config: {$ref: ../schemas/document.yaml}
    eloStats:
      x-go-name: EloStats
      type: object
      required: [min, max, mean, count, distribution]
      properties:
        min: {type: number}
        max: {type: number}
        mean: {type: number}
        count: {type: integer}
        distribution:
          type: array
          description: Cards in each of ten equal bands from min to max.
          items: {type: integer}
