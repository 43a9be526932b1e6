steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: wide, type: pivot, column: customer, values: [A, B], aggregate: sum(quantity)}
  - {id: show, type: log}
# Prints:
#   A|B
#   5|1
