tasks:
  - id: write
    type: pipeline
    steps:
      - {id: orders, type: csv-input, path: data/orders.csv}
      - {id: write, type: excel-output, path: out/orders.xlsx, sheet: March}
  - id: read
    type: pipeline
    steps:
      - {id: read, type: excel-input, path: out/orders.xlsx, sheet: March}
      - {id: show, type: log}
