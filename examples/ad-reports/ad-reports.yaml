description: |
  Reloads the last 30 days of each account's ad report, since ad platforms revise past days.
  After a failure, a retry fetches only the account-days that failed.
zone: Asia/Tokyo
schedule: {cron: "0 5 * * *"}
concurrency: 4
variables:
  first: {type: date, offset: -30 days}
tasks:
  - id: load
    type: pipeline
    loop:
      type: product
      of:
        - {type: list, variables: account, values: [north, south, west]}
        - {type: dates, from: -30 days, to: -1 day, variables: {day: {}}}
      parallel: true
      on-error: skip
    steps:
      - id: fetch
        type: http-input
        connection: ads
        path: /accounts/${account}/report?day=${day}
        rows: /data
        paging: {type: cursor, next: /meta/next}
        columns: {campaign: text, clicks: integer, cost: "decimal(12,2)"}
      - id: label
        type: compute
        columns: {account: "${account}", day: "cast(${day} as date)"}
      - id: store
        type: table-output
        connection: warehouse
        table: ad_reports
        mode: replace
        where: account = ${account} and day = ${day}
  - id: enough
    type: data-check
    connection: warehouse
    sql: select count(*) from ad_reports where day >= ${first}
    expect: ">= 90"
  - id: refresh
    type: tableau-refresh
    connection: bi
    datasource: Ads
on-failure:
  - id: alert
    type: slack
    connection: chat
    message: |
      The ad reports failed at ${error.task}: ${error.message}
      ${error.iterations}
      ${run.url}
