tasks:
  - {id: pause, type: wait, for: 20 milliseconds}
  - {id: say, type: log, message: Done waiting}
# Prints:
#   Done waiting
