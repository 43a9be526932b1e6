tasks:
  - id: write
    type: pipeline
    steps:
      - {id: orders, type: csv-input, path: data/orders.csv}
      - id: write
        type: kettle-text-output
        path: out/orders.txt
        separator: ";"
        columns: {customer: {length: 3}, id: {mask: "000"}}
  - id: read
    type: pipeline
    steps:
      - {id: read, type: kettle-text-input, files: out/orders.txt, columns: {line: string}}
      - {id: show, type: log, header: false}
# Prints:
#   customer;id
#   A  ;001
#   B  ;002
#   A  ;003
