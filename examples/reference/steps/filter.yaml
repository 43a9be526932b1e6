steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: several, type: filter, where: quantity > 1}
  - {id: show, type: log}
