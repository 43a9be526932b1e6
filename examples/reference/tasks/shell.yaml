variables: {name: Tokyo}
tasks:
  - {id: greet, type: shell, command: [echo, "Hello, ${name}"]}
# Prints:
#   Hello, Tokyo
