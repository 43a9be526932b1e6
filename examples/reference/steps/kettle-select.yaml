steps:
  - {id: customers, type: csv-input, path: data/customers.csv}
  - {id: twice, type: kettle-select, columns: {home: country, billing: country}, others: true}
  - {id: show, type: log}
# Prints:
#   home|billing|customer
#   JP|JP|A
#   DE|DE|C
