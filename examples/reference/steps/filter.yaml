steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: several, type: filter, where: quantity > 1}
  - {id: show, type: log}
# Prints:
#   id|customer|quantity|price
#   1|A|3|0.10
#   3|A|2|19.99
