steps:
  - {id: by-time, type: table-input, connection: local, table: orders, incremental: changed}
  - {id: copy, type: table-output, connection: local, table: copy}
  - {id: by-id, type: table-input, connection: local, sql: select id from orders, incremental: id}
  - {id: show, type: log, header: false}
