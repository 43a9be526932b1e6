steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: lane, type: kettle-counter, column: lane, max: 2}
  - {id: show, type: log}
# Prints:
#   id|customer|quantity|price|lane
#   1|A|3|0.10|1
#   2|B|1|5.00|2
#   3|A|2|19.99|1
