tasks:
  - {id: refresh, type: tableau-refresh, connection: dashboards, datasource: Orders, project: Sales}
