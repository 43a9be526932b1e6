steps:
  - {id: customers, type: csv-input, path: data/customers.csv}
  - {id: show, type: log, header: false}
# Prints:
#   A|JP
#   C|DE
