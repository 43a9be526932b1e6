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
# Prints:
#   id|customer|quantity|price
#   1|A|3|0.10
#   2|B|1|5.00
#   3|A|2|19.99
