name: schedule_manual
title: Scheduling manual
description: Every field of a scheduling request, and how to write methods, fluents and domains.
uri: schedule-guide://manual
documentation: markdown
