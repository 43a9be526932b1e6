package dev.ladle.catalog;

import dev.ladle.connection.ConnectionType;
import dev.ladle.connection.database.BigQuery;
import dev.ladle.connection.database.Jdbc;
import dev.ladle.connection.database.MariaDb;
import dev.ladle.connection.database.MySql;
import dev.ladle.connection.database.Postgres;
import dev.ladle.connection.database.Sqlite;
import java.util.List;

/** The connections that answer SQL. */
final class DatabaseTypes {
  static final List<Class<? extends ConnectionType>> ALL =
      List.of(MariaDb.class, MySql.class, Postgres.class, Sqlite.class, BigQuery.class, Jdbc.class);

  private DatabaseTypes() {}
}
