steps:
  - {id: orders, type: csv-input, path: data/orders.csv}
  - id: ranked
    type: sql
    from: orders
    sql: select id, rank() over (order by price desc) as place from orders order by place
  - {id: show, type: log}
# Prints:
#   id|place
#   3|1
#   2|2
#   1|3
