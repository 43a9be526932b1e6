steps:
  - {id: read, type: table-input, connection: local, table: bookings, incremental: changed}
  - {id: copy, type: table-output, connection: local, table: booked}
