tasks:
  - id: write
    type: pipeline
    steps:
      - {id: customers, type: csv-input, path: data/customers.csv}
      - {id: write, type: xml-output, path: out/customers.xml, row: customer, attributes: country}
  - id: read
    type: pipeline
    steps:
      - {id: read, type: xml-input, path: out/customers.xml}
      - {id: show, type: log}
# Prints:
#   country|customer
#   JP|A
#   DE|C
