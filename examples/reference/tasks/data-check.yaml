tasks:
  - {id: enough, type: data-check, connection: warehouse, sql: select 120, expect: ">= 100"}
  - {id: say, type: log, message: Enough rows}
# Prints:
#   Enough rows
