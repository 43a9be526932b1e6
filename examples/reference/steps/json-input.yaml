steps:
  - {id: read, type: json-input, path: data/orders.json}
  - {id: show, type: log}
