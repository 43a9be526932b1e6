steps:
  - {id: customers, type: csv-input, path: data/customers.csv}
  - {id: plans, type: rows, columns: {customer: text, plan: text}, values: [[A, pro]]}
  - {id: both, type: kettle-join, from: [customers, plans], kind: left, left: customer, right: customer}
  - {id: show, type: log}
# Prints:
#   customer|country|customer_1|plan
#   A|JP|A|pro
#   C|DE||
