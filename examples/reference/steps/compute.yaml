steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: total, type: compute, columns: {total: quantity * price, large: total > 10}}
  - {id: show, type: log}
