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
# Prints:
#   id|customer|quantity|price
#   2|B|1|5.00
#   3|A|2|19.99
