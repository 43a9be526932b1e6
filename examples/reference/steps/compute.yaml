steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: total, type: compute, columns: {total: quantity * price, large: total > 10}}
  - {id: show, type: log}
# Prints:
#   id|customer|quantity|price|total|large
#   1|A|3|0.10|0.30|false
#   2|B|1|5.00|5.00|false
#   3|A|2|19.99|39.98|true
