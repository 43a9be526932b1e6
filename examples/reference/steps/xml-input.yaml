steps:
  - {id: read, type: xml-input, path: data/orders.xml, rows: order}
  - {id: show, type: log}
# Prints:
#   id|customer
#   1|A
#   2|B
