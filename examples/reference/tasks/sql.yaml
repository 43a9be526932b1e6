variables: {region: jp}
tasks:
  - id: note
    type: sql
    connection: warehouse
    sql: |
      create table if not exists loads (region text);
      insert into loads values (${region});
  - {id: noted, type: data-check, connection: warehouse, sql: select count(*) from loads, expect: "> 0"}
  - {id: say, type: log, message: "Noted ${region}"}
# Prints:
#   Noted jp
