local: {type: sqlite, path: local.db}
