steps:
  - {id: customers, type: csv-input, path: data/customers.csv}
  - {id: say, type: kettle-log, message: A customer, limit: 1}
# Prints:
#   A customer
#   customer = A
#   country = JP
