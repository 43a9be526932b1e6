variables: {count: 3}
tasks:
  - {id: enough, type: kettle-script, code: 'parent_job.getVariable("count") > 2'}
  - {id: say, type: log, message: Enough}
# Prints:
#   Enough
