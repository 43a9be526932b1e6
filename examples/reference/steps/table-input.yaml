steps:
  - {id: read, type: table-input, connection: warehouse, sql: "select 1 as id, 'A' as customer"}
  - {id: show, type: log}
# Prints:
#   id|customer
#   1|A
