steps:
  - {id: customers, type: csv-input, path: data/customers.csv}
  - {id: send, type: http, connection: api, method: put, path: "/customers/${row.customer}", json: {country: "${row.country}"}}
