steps:
  - {id: numbers, type: generate, count: 3}
  - {id: show, type: log}
