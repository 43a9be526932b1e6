tasks:
  - id: count
    type: pipeline
    steps:
      - {id: numbers, type: generate, count: 2}
      - {id: show, type: log}
# Prints:
#   n
#   1
#   2
