package dev.ladle.connection.database;

import dev.ladle.connection.ConnectionType;
import dev.ladle.connection.Site;
import dev.ladle.connection.database.jdbc.JdbcDatabase;
import dev.ladle.connection.database.sqlite.SqliteDialect;
import dev.ladle.variable.Span;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;

/** The settings of an SQLite database. */
@Kind(name = "sqlite", help = "An SQLite database in one file.", group = "Databases")
public record Sqlite(
    @Option(value = "The file, which is created if it is missing.", role = Option.Role.PATH)
        String path,
    @Option(
            value = "How long to wait while something else has the file locked.",
            byDefault = "1 hour")
        Span lockTimeout)
    implements ConnectionType {
  @Override
  public Database open(Site site) {
    return new JdbcDatabase(new SqliteDialect(this, site));
  }
}
