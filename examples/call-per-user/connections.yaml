warehouse: {type: sqlite, path: warehouse.db}
crm: {type: http, url: "${env:CRM_URL}", token: "${env:CRM_TOKEN}"}
