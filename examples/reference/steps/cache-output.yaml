tasks:
  - id: fill
    type: pipeline
    steps:
      - {id: orders, type: csv-input, path: data/orders.csv}
      - {id: keep, type: cache-output, cache: latest, keys: customer, keep: last}
  - id: use
    type: pipeline
    steps:
      - {id: read, type: cache-input, cache: latest}
      - {id: show, type: log}
