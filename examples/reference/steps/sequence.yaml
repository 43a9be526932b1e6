steps:
  - {id: customers, type: csv-input, path: data/customers.csv}
  - {id: number, type: sequence, column: line, start: 10, step: 10}
  - {id: show, type: log}
