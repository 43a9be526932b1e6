tasks:
  - id: write
    type: pipeline
    steps:
      - {id: orders, type: csv-input, path: data/orders.csv}
      - {id: write, type: excel-output, path: out/orders.xlsx}
  - id: read
    type: pipeline
    steps:
      - {id: read, type: kettle-excel-input, files: out/orders.xlsx, columns: {order: integer, buyer: string}}
      - {id: show, type: log}
# Prints:
#   order|buyer
#   1|A
#   2|B
#   3|A
