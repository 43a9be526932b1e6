steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: size, type: switch, cases: {small: price < 1, large: price > 10}}
  - {id: show, type: log, from: size.large}
# Prints:
#   id|customer|quantity|price
#   3|A|2|19.99
