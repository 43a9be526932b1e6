steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: tax, type: pipeline, use: parts/add-tax, with: {rate: 0.1}}
  - {id: show, type: log}
