steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: order, type: sort, by: customer}
  - {id: sum, type: kettle-group, by: customer, columns: {items: {function: sum, of: quantity}}}
  - {id: show, type: log}
# Prints:
#   customer|items
#   A|5
#   B|1
