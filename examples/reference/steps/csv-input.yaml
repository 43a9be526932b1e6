steps:
  - {id: read, type: csv-input, path: data/orders.csv, columns: {id: text, price: "decimal(8,3)"}}
  - {id: show, type: log}
