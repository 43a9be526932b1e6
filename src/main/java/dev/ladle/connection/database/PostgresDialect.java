package dev.ladle.connection.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.connection.Site;
import dev.ladle.connection.database.StoredColumn.Storage;
import dev.ladle.core.Failure;
import dev.ladle.core.Threads;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Values;
import dev.ladle.variable.SqlSyntax;
import dev.ladle.variable.SqlSyntax.Trait;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGConnection;

/** PostgreSQL. */
final class PostgresDialect extends Dialect {
  private static final SqlSyntax SYNTAX = SqlSyntax.of(Trait.POSTGRESQL_STRINGS);

  private static final int MOST_NAME_BYTES = 63;
  private static final String MAY_WIDEN = "Created by Ladle, which may widen its numbers";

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
    Properties options = server.credentials(site());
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
            + "; SET standard_conforming_strings = on; SET idle_in_transaction_session_timeout = 0"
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
        .replaceFirst("; Where: COPY .*?, line 1(?:(, column [^:]*)|:|$).*", "$1");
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

  @Override
  String literal(Object value) {
    if (value instanceof byte[] bytes) {
      return "'\\x" + HexFormat.of().formatHex(bytes) + "'";
    }
    return super.literal(value);
  }

  @Override
  TableName newTableName(Session session, TableName name) {
    newColumnName(session, name.table());
    return name.folded(part -> part.matches("\\w+") ? part.toLowerCase(Locale.ROOT) : part);
  }

  @Override
  String newColumnName(Session session, String name) {
    if (name.getBytes(UTF_8).length > MOST_NAME_BYTES) {
      throw new Failure(
          "PostgreSQL would cut the name '" + name + "' to 63 bytes; choose a shorter one");
    }
    return name;
  }

  @Override
  String typeName(ColumnType type, int keys) {
    return switch (type.family()) {
      case TEXT -> "TEXT";
      case DOUBLE -> "DOUBLE PRECISION";
      case BINARY -> "BYTEA";
      default -> type.sql();
    };
  }

  @Override
  String createTable(String table, String columns) {
    return super.createTable(table, columns)
        + "; COMMENT ON TABLE "
        + table
        + " IS '"
        + MAY_WIDEN
        + "'";
  }

  @Override
  Optional<String> widening(Session session, StoredTable table, String column, ColumnType type)
      throws SQLException {
    return session
        .texts(
            "SELECT 1 WHERE obj_description(to_regclass(?), 'pg_class') = ?",
            table.sql(),
            MAY_WIDEN)
        .stream()
        .findAny()
        .map(
            own ->
                "ALTER TABLE %s ALTER %s TYPE %s"
                    .formatted(table.sql(), SYNTAX.name(column), type.sql()));
  }

  @Override
  boolean appendsConcurrently() {
    return true;
  }

  @Override
  void lock(Session session, List<String> tables) throws SQLException {
    for (String key : lockKeys("", tables)) {
      session.run("SELECT pg_advisory_xact_lock(" + Long.parseLong(key, 0, 15, 16) + ")");
    }
  }

  @Override
  void prepareToCommit(Session session) throws SQLException {
    session.run("SET CONSTRAINTS ALL IMMEDIATE");
  }

  @Override
  Function<Object, @Nullable Object> fit(StoredColumn column) {
    Function<Object, @Nullable Object> cents = super.fit(column.as(Storage.DECIMAL, 19, 2));
    return column.declared().equals("money")
        ? value -> value instanceof String ? value : cents.apply(value)
        : super.fit(column);
  }

  /** As text of no type, which the server reads as the column's. */
  @Override
  void bind(PreparedStatement statement, int index, @Nullable Object value, StoredColumn column)
      throws SQLException {
    if (value instanceof byte[] bytes) {
      statement.setBytes(index, bytes);
    } else {
      statement.setString(
          index,
          value == null ? null : SqlTime.isTemporal(value) ? timeText(value) : Values.text(value));
    }
  }

  @Override
  Loader bulk(Session session, String table, List<StoredColumn> columns) {
    String copy = "COPY %s (%s) FROM STDIN".formatted(table, names(columns));
    return rows -> {
      BulkText text = new BulkText(rows, "\\\\x", instant -> instant);
      return () -> {
        try {
          Loader.requireAll(
              session
                  .connection()
                  .unwrap(PGConnection.class)
                  .getCopyAPI()
                  .copyIn(copy, text.stream()),
              rows);
        } catch (IOException lost) {
          throw new SQLException(lost.getMessage(), "08006", lost);
        }
      };
    };
  }

  /** Also an exception that a trigger raises, and a value too large for an index. */
  @Override
  boolean isBadRow(SQLException error) {
    return super.isBadRow(error)
        || "P0001".equals(error.getSQLState())
        || "54000".equals(error.getSQLState());
  }

  @Override
  Optional<String> createStage(
      Session session, String stage, String select, StoredTable table, List<StoredColumn> keys) {
    return Optional.of("CREATE TEMPORARY TABLE " + stage + " ON COMMIT DROP AS " + select);
  }

  @Override
  String clearStage(String stage) {
    return "TRUNCATE " + stage;
  }
}
