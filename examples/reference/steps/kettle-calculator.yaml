steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: share, type: kettle-calculator, columns: {share: {function: divide, of: [quantity, id]}}}
  - {id: show, type: log}
# Prints:
#   id|customer|quantity|price|share
#   1|A|3|0.10|3
#   2|B|1|5.00|0
#   3|A|2|19.99|0
