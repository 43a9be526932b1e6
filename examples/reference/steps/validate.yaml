steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: check, type: validate, rules: {costs at least 1: price >= 1}}
  - {id: show, type: log, from: check.errors}
