name: realtime_streaming
title: Real-Time Streaming
description: How to follow changes as they happen.
uri: docs://solar-system-constructor/realtime-streaming
mimeType: text/markdown
documentation: markdown
section: realtime-streaming
