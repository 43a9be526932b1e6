steps:
  - {id: list, type: files-input, path: data/*.csv}
  - {id: pick, type: select, columns: [path, name]}
  - {id: show, type: log}
# Prints:
#   path|name
#   data/customers.csv|customers.csv
#   data/orders.csv|orders.csv
