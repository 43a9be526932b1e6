tasks:
  - {id: there, type: kettle-files-exist, paths: [parts, parts/greet.yaml]}
  - {id: say, type: log, message: Both are there}
# Prints:
#   Both are there
