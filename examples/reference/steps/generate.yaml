steps:
  - {id: numbers, type: generate, count: 3}
  - {id: show, type: log}
# Prints:
#   n
#   1
#   2
#   3
