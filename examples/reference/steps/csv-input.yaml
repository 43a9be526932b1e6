steps:
  - {id: read, type: csv-input, path: data/orders.csv, columns: {id: text, price: "decimal(8,3)"}}
  - {id: show, type: log}
# Prints:
#   id|customer|quantity|price
#   1|A|3|0.100
#   2|B|1|5.000
#   3|A|2|19.990
