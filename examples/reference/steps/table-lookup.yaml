tasks:
  - id: prepare
    type: sql
    connection: warehouse
    sql: |
      create table plans (customer text, plan text);
      insert into plans values ('A', 'pro'), ('B', 'free');
  - id: work
    type: pipeline
    steps:
      - {id: customers, type: csv-input, path: data/customers.csv}
      - {id: plan, type: table-lookup, connection: warehouse, table: plans, keys: {customer: customer}}
      - {id: show, type: log}
# Prints:
#   customer|country|plan
#   A|JP|pro
#   C|DE|
