steps:
  - {id: wide, type: rows, columns: {shop: text, jan: integer, feb: integer}, values: [[Harbour, 7, 9]]}
  - {id: long, type: unpivot, columns: [jan, feb], name: month, value: orders}
  - {id: show, type: log}
# Prints:
#   shop|month|orders
#   Harbour|jan|7
#   Harbour|feb|9
