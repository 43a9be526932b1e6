tasks:
  - id: write
    type: pipeline
    steps:
      - {id: orders, type: csv-input, path: data/orders.csv}
      - {id: write, type: parquet-output, path: out/orders.parquet}
  - id: read
    type: pipeline
    steps:
      - {id: read, type: parquet-input, path: out/orders.parquet}
      - {id: show, type: log}
