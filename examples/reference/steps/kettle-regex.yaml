steps:
  - {id: customers, type: csv-input, path: data/customers.csv}
  - {id: match, type: kettle-regex, column: country, pattern: 'J(.)', result: japan, groups: {rest: string}}
  - {id: show, type: log}
# Prints:
#   customer|country|japan|rest
#   A|JP|true|P
#   C|DE|false|
