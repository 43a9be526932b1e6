steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: first, type: limit, count: 2}
  - {id: show, type: log}
