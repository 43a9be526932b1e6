steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: order, type: sort, by: [customer, price desc]}
  - {id: show, type: log}
