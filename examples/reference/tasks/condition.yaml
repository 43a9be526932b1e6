variables:
  top: {type: integer, default: 10}
start: many
tasks:
  - {id: many, type: condition, where: "${top} > 5", on-success: long, on-false: short}
  - {id: long, type: log, message: A long list}
  - {id: short, type: log, message: A short list}
# Prints:
#   A long list
