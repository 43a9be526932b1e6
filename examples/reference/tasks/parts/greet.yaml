variables:
  name: {required: true}
tasks:
  - {id: set, type: set-variables, values: {greeting: "Hello, ${name}"}}
