steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: latest, type: distinct, keys: customer, keep: last}
  - {id: show, type: log}
# Prints:
#   id|customer|quantity|price
#   2|B|1|5.00
#   3|A|2|19.99
