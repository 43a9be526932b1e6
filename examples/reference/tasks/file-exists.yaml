start: arrived
tasks:
  - {id: arrived, type: file-exists, path: drop/*.csv, on-false: tell}
  - {id: tell, type: log, message: Nothing has arrived}
# Prints:
#   Nothing has arrived
