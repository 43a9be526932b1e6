tasks:
  - {id: read, type: kettle-properties, file: parts/settings.txt}
  - {id: say, type: log, message: "${inbox}"}
# Prints:
#   /srv/etl/in
