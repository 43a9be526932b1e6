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
# Prints:
#   id|customer|quantity|price
#   1|A|3|0.10
#   2|B|1|5.00
#   3|A|2|19.99
