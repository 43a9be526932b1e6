steps:
  - {id: customers, type: csv-input, path: data/customers.csv}
  - {id: pack, type: kettle-json-output, into: body, columns: {id: {from: customer}}}
  - {id: body, type: select, columns: body}
  - {id: show, type: log}
# Prints:
#   body
#   {"data":[{"id":"A"},{"id":"C"}]}
