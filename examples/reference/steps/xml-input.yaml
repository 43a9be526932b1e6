steps:
  - {id: read, type: xml-input, path: data/orders.xml, rows: order}
  - {id: show, type: log}
