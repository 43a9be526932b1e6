steps:
  - {id: rates, type: rows, columns: {country: text, rate: "decimal(3,2)"}, values: [[JP, 0.10], [DE, 0.19]]}
  - {id: show, type: log}
# Prints:
#   country|rate
#   JP|0.10
#   DE|0.19
