variables: {month: ""}
tasks:
  - id: set
    type: pipeline
    steps:
      - {id: day, type: rows, columns: {day: date}, values: [[2024-01-31]]}
      - {id: set, type: kettle-set-variables, variables: {month: {from: day, mask: yyyyMM}}}
  - {id: say, type: log, message: "${month}"}
# Prints:
#   202401
