tasks:
  - id: fill
    type: pipeline
    steps:
      - {id: customers, type: csv-input, path: data/customers.csv}
      - {id: keep, type: cache-output, cache: customers}
  - id: use
    type: pipeline
    steps:
      - {id: read, type: cache-input, cache: customers, clear: true}
      - {id: show, type: log}
# Prints:
#   customer|country
#   A|JP
#   C|DE
