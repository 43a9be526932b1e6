tasks:
  - id: write
    type: pipeline
    steps:
      - {id: orders, type: csv-input, path: data/orders.csv}
      - {id: write, type: parquet-output, path: out/orders.parquet}
  - id: read
    type: pipeline
    steps:
      - {id: read, type: parquet-input, path: out/orders.parquet, file-column: file}
      - {id: show, type: log}
# Prints:
#   id|customer|quantity|price|file
#   1|A|3|0.10|orders.parquet
#   2|B|1|5.00|orders.parquet
#   3|A|2|19.99|orders.parquet
