steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: check, type: validate, rules: {costs at least 1: price >= 1}}
  - {id: show, type: log, from: check.errors}
# Prints:
#   id|customer|quantity|price|error
#   1|A|3|0.10|data/orders.csv line 2: breaks the rule 'costs at least 1' (price is '0.10')
