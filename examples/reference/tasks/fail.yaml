start: stop
tasks:
  - {id: stop, type: fail, message: No rates today, allow-failure: true, on-failure: tell}
  - {id: tell, type: log, message: "${error.task}: ${error.message}"}
# Prints:
#   stop: No rates today
