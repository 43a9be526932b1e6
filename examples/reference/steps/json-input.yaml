steps:
  - {id: read, type: json-input, path: data/orders.json}
  - {id: show, type: log}
# Prints:
#   id|customer
#   1|A
#   2|B
