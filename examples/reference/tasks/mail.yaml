tasks:
  - {id: tell, type: mail, connection: mailer, to: data@example.com, subject: Nightly load, message: "Loaded: ${run.url}"}
