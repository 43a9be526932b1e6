tasks:
  - {id: mark, type: kettle-file, create: out/done.flag}
  - {id: tidy, type: kettle-file, delete: [{path: out, matching: '.*\.flag', required: true}]}
  - {id: say, type: log, message: Tidied}
# Prints:
#   Tidied
