steps:
  - {id: stock, type: rows, columns: {item: text, count: integer}, values: [["", null]]}
  - {id: fill, type: kettle-if-null, columns: {item: {if-null: none}, count: {if-null: 0}}}
  - {id: show, type: log}
# Prints:
#   item|count
#   none|0
