steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: tax, type: pipeline, use: parts/add-tax, with: {rate: 0.1}}
  - {id: show, type: log}
# Prints:
#   id|customer|quantity|price|tax
#   1|A|3|0.10|0.010
#   2|B|1|5.00|0.500
#   3|A|2|19.99|1.999
