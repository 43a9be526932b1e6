steps:
  - id: orders
    type: rows
    columns: {id: integer, items: json}
    values: [[1, '[{"sku": "tea", "price": {"net": 1.50}}, {"sku": "rice", "price": {"net": 2}}]']]
  - {id: each, type: unnest, column: items, columns: {sku: text, net: {type: "decimal(9,2)", from: /price/net}}}
  - {id: keep, type: select, drop: items}
  - {id: show, type: log}
# Prints:
#   id|sku|net
#   1|tea|1.50
#   1|rice|2.00
