steps:
  - {id: read, type: fixed-width-input, path: data/orders.txt, widths: {code: 3, item: 5, quantity: 2}}
  - {id: show, type: log}
# Prints:
#   code|item|quantity
#   001|Tea|3
#   002|Rice|12
