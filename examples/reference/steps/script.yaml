steps:
  - {id: customers, type: csv-input, path: data/customers.csv}
  - id: label
    type: script
    columns: {label: text}
    code: row.label = row.customer + "-" + row.country.toLowerCase()
  - {id: show, type: log}
# Prints:
#   customer|country|label
#   A|JP|A-jp
#   C|DE|C-de
