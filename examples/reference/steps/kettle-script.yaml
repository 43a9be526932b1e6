steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - id: running
    type: kettle-script
    before: var total = 0;
    code: total += quantity;
    columns: {total: integer}
  - {id: show, type: log}
# Prints:
#   id|customer|quantity|price|total
#   1|A|3|0.10|3
#   2|B|1|5.00|4
#   3|A|2|19.99|6
