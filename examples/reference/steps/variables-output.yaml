tasks:
  - id: find
    type: pipeline
    steps:
      - {id: orders, type: csv-input, path: data/orders.csv}
      - {id: newest, type: group, columns: {id: max(id)}}
      - {id: set, type: variables-output, variables: {newest: id}}
  - {id: say, type: log, message: "The newest order is ${newest}"}
# Prints:
#   The newest order is 3
