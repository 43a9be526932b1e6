steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: order, type: sort, by: [customer, price desc]}
  - {id: show, type: log}
# Prints:
#   id|customer|quantity|price
#   3|A|2|19.99
#   1|A|3|0.10
#   2|B|1|5.00
