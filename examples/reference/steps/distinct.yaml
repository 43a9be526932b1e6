steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: latest, type: distinct, keys: customer, keep: last}
  - {id: show, type: log}
