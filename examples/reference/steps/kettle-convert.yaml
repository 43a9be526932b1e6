steps:
  - {id: days, type: rows, columns: {day: text}, values: [[31/01/2024]]}
  - {id: read, type: kettle-convert, columns: {day: {type: date, mask: dd/MM/yyyy}}}
  - {id: show, type: log}
# Prints:
#   day
#   2024-01-31T00:00:00
