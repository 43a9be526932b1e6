steps:
  - id: prepare
    type: kettle-sql
    connection: warehouse
    sql: create view if not exists answer as select 42 as n
  - {id: read, type: table-input, connection: warehouse, table: answer}
  - {id: show, type: log}
# Prints:
#   n
#   42
