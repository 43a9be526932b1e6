steps:
  - {id: words, type: rows, columns: {word: text}, values: [[a], [a], [b], [a]]}
  - {id: runs, type: kettle-unique, count: times}
  - {id: show, type: log}
# Prints:
#   word|times
#   a|2
#   b|1
#   a|1
