steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: label, type: kettle-concat, into: label, separator: "-", columns: {customer: {}, id: {mask: "000"}}}
  - {id: show, type: log}
# Prints:
#   id|customer|quantity|price|label
#   1|A|3|0.10|A-001
#   2|B|1|5.00|B-002
#   3|A|2|19.99|A-003
