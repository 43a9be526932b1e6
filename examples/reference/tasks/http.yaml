tasks:
  - {id: start, type: http, connection: api, path: /exports, json: {format: csv}}
