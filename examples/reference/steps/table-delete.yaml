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
      - {id: remove, type: table-delete, connection: warehouse, table: plans, keys: customer}
  - id: show
    type: pipeline
    steps:
      - {id: read, type: table-input, connection: warehouse, table: plans}
      - {id: show, type: log}
# Prints:
#   customer|plan
#   B|free
