package dev.ladle.connection.database;

import dev.ladle.connection.Site;
import dev.ladle.connection.database.jdbc.JdbcDatabase;
import dev.ladle.connection.database.mariadb.MariaDbDialect;
import dev.ladle.variable.Span;
import dev.ladle.variable.Zone;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;
import org.jspecify.annotations.Nullable;

/** The settings of a MySQL server. */
@Kind(name = "mysql", help = "A MySQL server.", group = "Databases")
public record MySql(
    @Option(value = HOST, role = Option.Role.ADDRESS) String host,
    @Option(value = PORT, role = Option.Role.ADDRESS, byDefault = "3306") int port,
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
    return new JdbcDatabase(new MariaDbDialect(this, site));
  }
}
