description: Asks a database for users, and calls a web API once for each.
concurrency: 4
tasks:
  - id: sample-users
    type: sql
    connection: warehouse
    sql: |
      create table if not exists users (id integer primary key, plan text);
      insert or ignore into users values (1, 'pro'), (2, 'free'), (3, 'team');
  - id: sync
    type: http
    connection: crm
    method: put
    path: /users/${user}
    json: {plan: "${plan}"}
    retries: 2
    retry-delay: 5 seconds
    loop:
      type: query
      connection: warehouse
      sql: select id, plan from users where plan <> 'free' order by id
      variables: {user: id, plan: plan}
      parallel: true
      on-error: skip
