steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: pick, type: select, columns: [customer, id], rename: {id: order}}
  - {id: show, type: log}
# Prints:
#   customer|order
#   A|1
#   B|2
#   A|3
