name: file
description: One attached file.
uri: "desk://büro/{+path}{?tag*}"
list: true
