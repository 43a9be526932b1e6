tasks:
  - id: write
    type: pipeline
    steps:
      - {id: orders, type: csv-input, path: data/orders.csv}
      - {id: write, type: csv-output, path: out/orders.csv, delimiter: ";"}
  - id: read
    type: pipeline
    steps:
      - {id: read, type: csv-input, path: out/orders.csv}
      - {id: show, type: log}
