steps:
  - {id: customers, type: csv-input, path: data/customers.csv}
  - {id: number, type: sequence, column: line, start: 10, step: 10}
  - {id: show, type: log}
# Prints:
#   customer|country|line
#   A|JP|10
#   C|DE|20
