tasks:
  - id: find
    type: pipeline
    steps:
      - {id: customers, type: csv-input, path: data/customers.csv}
      - {id: pass, type: result-output}
  - id: use
    type: pipeline
    steps:
      - {id: take, type: result-input}
      - {id: show, type: log}
# Prints:
#   customer|country
#   A|JP
#   C|DE
