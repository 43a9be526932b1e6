steps:
  - id: read
    type: kettle-xml-input
    files: data/orders.xml
    rows: /orders/order
    columns: {id: {type: integer, from: "@id"}, customer: string}
  - {id: show, type: log}
# Prints:
#   id|customer
#   1|A
#   2|B
