package dev.ladle.connection.database;

import dev.ladle.connection.Site;
import dev.ladle.connection.database.jdbc.JdbcDatabase;
import dev.ladle.connection.database.postgres.PostgresDialect;
import dev.ladle.variable.Span;
import dev.ladle.variable.Zone;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;
import org.jspecify.annotations.Nullable;

/** The settings of a PostgreSQL server. */
@Kind(name = "postgresql", help = "A PostgreSQL server.", group = "Databases")
public record Postgres(
    @Option(value = HOST, role = Option.Role.ADDRESS) String host,
    @Option(value = PORT, role = Option.Role.ADDRESS, byDefault = "5432") int port,
    @Option(DATABASE) String database,
    @Option(USER) String user,
    @Option(value = PASSWORD, role = Option.Role.SECRET) @Nullable String password,
    @Option(value = TLS, role = Option.Role.ADDRESS) Tls tls,
    @Option(value = CA, role = Option.Role.PATH) @Nullable String ca,
    @Option(value = ZONE, byDefault = "UTC") Zone zone,
    @Option(value = TIMEOUT, byDefault = "30 seconds") Span timeout,
    @Option(value = LOCK_TIMEOUT, byDefault = "1 hour") Span lockTimeout)
    implements Server {
  @Override
  public Database open(Site site) {
    return new JdbcDatabase(new PostgresDialect(this, site));
  }
}
