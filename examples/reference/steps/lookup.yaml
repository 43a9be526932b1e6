steps:
  - {id: customers, type: csv-input, path: data/customers.csv}
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: country, type: lookup, in: customers, keys: {customer: customer}, columns: country}
  - {id: show, type: log}
