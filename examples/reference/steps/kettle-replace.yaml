steps:
  - {id: customers, type: csv-input, path: data/customers.csv}
  - {id: mark, type: kettle-replace, rules: [{column: country, pattern: '(.)(.)', with: $2-$1}]}
  - {id: show, type: log}
# Prints:
#   customer|country
#   A|P-J
#   C|E-D
