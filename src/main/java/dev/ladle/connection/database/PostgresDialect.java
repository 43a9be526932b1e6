package dev.ladle.connection.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.connection.Site;
import dev.ladle.connection.database.StoredColumn.Storage;
import dev.ladle.core.Threads;
import dev.ladle.data.ColumnType;
import dev.ladle.variable.SqlSyntax;
import dev.ladle.variable.SqlSyntax.Trait;
import java.math.BigDecimal;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGConnection;

/** PostgreSQL. */
final class PostgresDialect extends Dialect {
  private static final SqlSyntax SYNTAX = SqlSyntax.of(Trait.POSTGRESQL_STRINGS);

  private final Server server;

  PostgresDialect(Server server, Site site) {
    super(site, server.timeout().duration(), server.lockTimeout().duration(), server.zone().id());
    this.server = server;
  }

  @Override
  SqlSyntax syntax() {
    return SYNTAX;
  }

  @Override
  String address() {
    return server.hostAndPort() + "/" + server.database();
  }

  @Override
  Connection connect(Session session) throws SQLException {
    Properties options = server.credentials();
    options.setProperty("ApplicationName", "Ladle");
    options.setProperty("socketFactory", Sockets.class.getName());
    options.setProperty("tcpKeepAlive", "true");
    Stream.of("connectTimeout", "socketTimeout")
        .forEach(key -> options.setProperty(key, String.valueOf(timeout().toSeconds())));
    options.setProperty("sslResponseTimeout", String.valueOf(timeout().toMillis()));
    options.setProperty(
        "sslmode",
        switch (server.protection()) {
          case AUTO, VERIFY -> "verify-full";
          case ENCRYPT -> "require";
          case OFF -> "disable";
        });
    // Left out, these are looked for in the home folder of whoever runs Ladle.
    Stream.of("sslcert", "sslkey").forEach(key -> options.setProperty(key, ""));
    options.setProperty("gssEncMode", "disable");
    Optional<String> ca = server.caFile(site());
    if (ca.isPresent()) {
      options.setProperty("sslrootcert", ca.get());
    } else if (server.protection() == Tls.VERIFY) {
      options.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
    }
    // Named statements would not survive a pooler such as PgBouncer.
    options.setProperty("prepareThreshold", "0");
    options.setProperty("stringtype", "unspecified");
    String url =
        "jdbc:postgresql://"
            + server.hostAndPort()
            + "/"
            + URLEncoder.encode(server.database(), UTF_8);
    Connection connection = Objects.requireNonNull(new Driver().connect(url, options));
    connection.setNetworkTimeout(Threads.pool(), 0);
    return connection;
  }

  @Override
  void configure(Session session) throws SQLException {
    // A bare offset would be read as POSIX writes it, with the opposite sign.
    String zone =
        zone().normalized() instanceof ZoneOffset offset
            ? "INTERVAL '" + offset.getTotalSeconds() + " seconds'"
            : SYNTAX.string(zone().getId());
    session.run(
        "SET TIME ZONE "
            + zone
            + "; SET standard_conforming_strings = on; SET bytea_output = hex"
            + switch (session.use()) {
              case READ -> "; SET default_transaction_read_only = on";
              case WRITE ->
                  "; SET default_transaction_isolation = 'read committed'; SET lock_timeout = "
                      + lockTimeout().toMillis();
              case QUERY, SCRIPT -> "";
            });
  }

  @Override
  boolean reset(Session session) throws SQLException {
    // This fails inside a transaction that a script left open, and the connection is then closed.
    session.run("DISCARD ALL");
    return true;
  }

  @Override
  void interrupt(Connection connection, @Nullable Statement running) throws SQLException {
    connection.unwrap(PGConnection.class).cancelQuery();
  }

  @Override
  boolean isTransactional(Script.Statement statement) {
    return !statement.startsWith(
        "vacuum|call|begin|start|commit|end|abort|rollback(?! to)|alter"
            + " system|reindex|discard|(?:create|drop)"
            + " (?:database|tablespace|subscription|(?:unique )?index concurrently)");
  }

  @Override
  boolean isConnectionError(SQLException error) {
    return super.isConnectionError(error) || String.valueOf(error.getSQLState()).startsWith("57P");
  }

  @Override
  String reason(SQLException error) {
    return super.reason(error)
        .replaceFirst("^(ERROR|FATAL): ", "")
        .replace("; Where: COPY ", "; in ")
        .replace(", line 1", "");
  }

  @Override
  String advice(SQLException error) {
    return server.tlsAdvice(error);
  }

  @Override
  Optional<TableName> find(Session session, TableName table) throws SQLException {
    for (TableName spelling :
        new LinkedHashSet<>(List.of(table, table.folded(name -> name.toLowerCase(Locale.ROOT))))) {
      if (!session
          .texts(
              "SELECT 1 FROM pg_class WHERE oid = to_regclass(?) AND relkind IN ('r', 'p', 'v',"
                  + " 'm', 'f')",
              spelling.sql(SYNTAX))
          .isEmpty()) {
        return Optional.of(spelling);
      }
    }
    return Optional.empty();
  }

  @Override
  List<String> tables(Session session) throws SQLException {
    return session.texts(
        """
        SELECT c.oid::regclass::text FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
          AND n.nspname <> 'information_schema' AND n.nspname !~ '^pg_'\
        """);
  }

  @Override
  StoredColumn column(ResultSet result, int index) throws SQLException {
    StoredColumn column = super.column(result, index);
    return switch (column.declared()) {
      case "timestamptz" -> column.as(Storage.TIMESTAMPTZ);
      case "json", "jsonb" -> column.as(Storage.JSON);
      case "timetz", "money", "bit", "text" -> column.as(Storage.TEXT, 0, -1);
      case "name" -> column.as(Storage.TEXT, 63, -1);
      default -> column;
    };
  }

  @Override
  Getter getter(StoredColumn column) {
    if (column.storage() == Storage.NUMBER || column.size() > ColumnType.MOST_DIGITS) {
      return ResultSet::getString;
    } else if (column.storage() == Storage.DECIMAL) {
      return (result, at) -> {
        String text = result.getString(at);
        if ("NaN".equals(text)) {
          throw new ArithmeticException(text);
        }
        return text == null ? null : new BigDecimal(text).setScale(column.scale());
      };
    }
    return super.getter(column);
  }
}
