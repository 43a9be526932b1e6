steps:
  - {id: find, type: kettle-files, files: [{path: data, matching: 'cust.*\.csv'}]}
  - {id: names, type: select, columns: [short_filename, extension]}
  - {id: show, type: log}
# Prints:
#   short_filename|extension
#   customers.csv|csv
