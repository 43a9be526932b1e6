tasks:
  - {id: say, type: log, message: "Loading ${region}", loop: {type: list, variables: region, values: [jp, de]}}
# Prints:
#   Loading jp
#   Loading de
