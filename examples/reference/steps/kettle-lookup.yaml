steps:
  - {id: customers, type: csv-input, path: data/customers.csv}
  - {id: orders, type: csv-input, path: data/orders.csv}
  - {id: country, type: kettle-lookup, in: customers, keys: customer, equal: customer, columns: {country: {if-null: none}}}
  - {id: show, type: log}
# Prints:
#   id|customer|quantity|price|country
#   1|A|3|0.10|JP
#   2|B|1|5.00|none
#   3|A|2|19.99|JP
