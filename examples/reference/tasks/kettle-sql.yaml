variables: {numbers: "1, 2"}
tasks:
  - {id: make, type: kettle-sql, connection: warehouse, file: parts/view.txt, variables: true}
  - {id: made, type: table-exists, connection: warehouse, table: chosen}
  - {id: say, type: log, message: Made}
# Prints:
#   Made
