steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: customers, type: csv-input, path: data/customers.csv}
  - {id: both, type: join, from: [orders, customers], kind: inner, keys: {customer: customer}}
  - {id: order, type: sort, by: id}
  - {id: show, type: log}
# Prints:
#   id|customer|quantity|price|country
#   1|A|3|0.10|JP
#   3|A|2|19.99|JP
