name: tag_stats
description: How much the tags are used.
uri: tags://stats
output: {$ref: ../schemas/tag-stats.yaml}
