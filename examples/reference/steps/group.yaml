steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: totals, type: group, by: customer, columns: {orders: count(*), spent: sum(quantity * price)}}
  - {id: order, type: sort, by: customer}
  - {id: show, type: log}
# Prints:
#   customer|orders|spent
#   A|2|40.28
#   B|1|5.00
