variables: {count: 3}
steps:
  - {id: enough, type: kettle-eval, code: 'parent_job.getVariable("count") > 2'}
  - {id: show, type: log}
# Prints:
#   holds
#   true
