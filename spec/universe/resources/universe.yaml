name: universe
title: A universe
description: The whole state of one universe. Subscribe to hear of each change, from any client.
uri: universe://{universeId}
parameters:
  universeId: {$ref: ../../shared/universe-id.yaml}
complete: [universeId]
subscribable: true
output: {$ref: ../../shared/state.yaml}
