tasks:
  - {id: find, type: set-variables, connection: warehouse, sql: select 6 * 7 as answer}
  - {id: say, type: log, message: "${answer}"}
# Prints:
#   42
