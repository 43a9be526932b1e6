steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: customers, type: csv-input, path: data/customers.csv}
  - {id: both, type: join, from: [orders, customers], kind: inner, keys: {customer: customer}}
  - {id: order, type: sort, by: id}
  - {id: show, type: log}
