steps:
  - {id: read, type: http-input, connection: api, path: /orders, rows: /data, paging: {type: link}}
  - {id: show, type: log}
