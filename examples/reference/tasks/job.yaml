tasks:
  - {id: call, type: job, use: parts/greet, with: {name: Tokyo}, exports: greeting}
  - {id: say, type: log, message: "${greeting}"}
# Prints:
#   Hello, Tokyo
