start: exists
tasks:
  - {id: exists, type: table-exists, connection: warehouse, table: refunds, on-false: tell}
  - {id: tell, type: log, message: No refunds yet}
# Prints:
#   No refunds yet
