steps:
  - {id: customers, type: csv-input, path: data/customers.csv}
  - {id: more, type: rows, columns: {who: text, home: text}, values: [[D, FR]]}
  - {id: all, type: kettle-append, from: [customers, more]}
  - {id: show, type: log}
# Prints:
#   customer|country
#   A|JP
#   C|DE
#   D|FR
