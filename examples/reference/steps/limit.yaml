steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: first, type: limit, count: 2}
  - {id: show, type: log}
# Prints:
#   id|customer|quantity|price
#   1|A|3|0.10
#   2|B|1|5.00
