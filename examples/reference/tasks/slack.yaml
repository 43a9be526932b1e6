tasks:
  - {id: tell, type: slack, connection: chat, message: "Loaded: ${run.url}"}
