start: there
tasks:
  - {id: there, type: file-exists, path: missing.csv, on-success: say, on-false: end}
  - {id: say, type: log, message: It is there}
  - {id: end, type: pass, on-success: bye}
  - {id: bye, type: log, message: Nothing to do}
# Prints:
#   Nothing to do
