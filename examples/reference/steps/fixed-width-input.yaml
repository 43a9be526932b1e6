steps:
  - {id: read, type: fixed-width-input, path: data/orders.txt, widths: {code: 3, item: 5, quantity: 2}}
  - {id: show, type: log}
