steps:
  - {id: answer, type: rows, columns: {body: text}, values: [['{"data": [{"id": 1}, {"id": 2}]}']]}
  - id: read
    type: kettle-json-input
    text-column: body
    columns: {id: {type: integer, from: "$.data[*].id"}}
  - {id: show, type: log}
# Prints:
#   id
#   1
#   2
