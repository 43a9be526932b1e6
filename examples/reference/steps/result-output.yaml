tasks:
  - id: find
    type: pipeline
    steps:
      - {id: customers, type: csv-input, path: data/customers.csv}
      - {id: pass, type: result-output}
  - {id: each, type: log, message: "${customer} is in ${country}", loop: {type: rows}}
# Prints:
#   A is in JP
#   C is in DE
