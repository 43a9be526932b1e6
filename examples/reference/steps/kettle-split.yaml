steps:
  - {id: tags, type: rows, columns: {tags: text}, values: [["red; blue"]]}
  - {id: cut, type: kettle-split, column: tags, pattern: '; *', into: tag, number: n}
  - {id: show, type: log}
# Prints:
#   tags|tag|n
#   red; blue|red|1
#   red; blue|blue|2
