tasks:
  - id: prepare
    type: sql
    connection: warehouse
    sql: |
      create table if not exists plans (customer text, plan text);
      delete from plans;
      insert into plans values ('A', 'pro');
  - id: work
    type: pipeline
    steps:
      - {id: customers, type: csv-input, path: data/customers.csv}
      - id: plan
        type: kettle-query
        connection: warehouse
        sql: select plan from plans where customer = ?
        mode: outer-join
        parameters: customer
      - {id: show, type: log}
# Prints:
#   customer|country|plan
#   A|JP|pro
#   C|DE|
