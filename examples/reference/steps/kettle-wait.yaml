steps:
  - {id: first, type: generate, count: 1}
  - {id: say, type: kettle-log, message: first}
  - {id: second, type: generate, count: 1}
  - {id: hold, type: kettle-wait, for: say}
  - {id: show, type: kettle-log, message: second}
# Prints:
#   first
#   n = 1
#   second
#   n = 1
