steps:
  - id: read
    type: kettle-text-input
    files: data/orders.csv
    separator: ","
    header: 1
    columns: {order: integer, buyer: string}
  - {id: show, type: log}
# Prints:
#   order|buyer
#   1|A
#   2|B
#   3|A
