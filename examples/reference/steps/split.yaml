steps:
  - {id: posts, type: rows, columns: {id: integer, tags: text}, values: [[1, "tea, rice"]]}
  - {id: each, type: split, column: tags, into: tag}
  - {id: show, type: log}
# Prints:
#   id|tags|tag
#   1|tea, rice|tea
#   1|tea, rice|rice
