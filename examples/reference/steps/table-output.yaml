tasks:
  - id: load
    type: pipeline
    steps:
      - {id: orders, type: csv-input, path: data/orders.csv}
      - {id: write, type: table-output, connection: warehouse, table: orders, mode: replace}
  - id: read
    type: pipeline
    steps:
      - {id: read, type: table-input, connection: warehouse, table: orders}
      - {id: show, type: log}
