steps:
  - {id: words, type: rows, columns: {word: text}, values: [[B], [a], [C]]}
  - {id: order, type: kettle-sort, by: word, ignore-case: word}
  - {id: show, type: log}
# Prints:
#   word
#   a
#   B
#   C
