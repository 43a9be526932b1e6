package dev.ladle.connection.database;

import dev.ladle.connection.Site;
import dev.ladle.connection.database.Session.Use;
import dev.ladle.connection.database.StoredColumn.Storage;
import dev.ladle.core.Failure;
import dev.ladle.data.ColumnType;
import dev.ladle.variable.SqlSyntax;
import dev.ladle.variable.SqlSyntax.Trait;
import java.io.InputStream;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;
import org.mariadb.jdbc.message.client.ResetPacket;

/** MariaDB and MySQL, through MariaDB's driver. */
final class MariaDbDialect extends Dialect {
  private static final SqlSyntax SYNTAX =
      SqlSyntax.of(
          Trait.BACKSLASHES,
          Trait.DOUBLE_QUOTED_STRINGS,
          Trait.BACKTICK_NAMES,
          Trait.HASH_COMMENTS,
          Trait.SPACED_DASHES);
  private static final int NO_SUCH_TABLE = 1146;
  private static final int NO_SUCH_DATABASE = 1049;

  static {
    // The driver would log every error that Ladle reports or expects, values included.
    System.setProperty("mariadb.logging.disable", "true");
  }

  private final Server server;
  private volatile boolean changesRoles;

  MariaDbDialect(Server server, Site site) {
    super(
        site,
        server.timeout().duration(),
        server.lockTimeout().duration(),
        sessionZone(server.zone().id()));
    this.server = server;
  }

  /**
   * Few servers have the tables of named zones, so one that no longer changes goes by its offset.
   */
  private static ZoneId sessionZone(ZoneId zone) {
    Instant now = Instant.now();
    return zone.getRules().nextTransition(now) == null ? zone.getRules().getOffset(now) : zone;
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
    options.setProperty("database", server.database());
    options.setProperty("socketFactory", Sockets.class.getName());
    options.setProperty("connectTimeout", String.valueOf(timeout().toMillis()));
    options.setProperty(
        "sslMode",
        switch (server.protection()) {
          case AUTO, VERIFY -> "verify-full";
          case ENCRYPT -> "trust";
          case OFF -> "disable";
        });
    server.caFile(site()).ifPresent(file -> options.setProperty("serverSslCert", file));
    options.setProperty("allowLocalInfile", String.valueOf(session.use() == Use.WRITE));
    // Only the binary protocol of prepared statements gives all the digits of a FLOAT.
    Stream.of("useServerPrepStmts", "allowPublicKeyRetrieval")
        .forEach(key -> options.setProperty(key, "true"));
    Stream.of(
            "tinyInt1isBit",
            "yearIsDateType",
            "cachePrepStmts",
            "permitRedirect",
            "useBulkStmts",
            "useBulkStmtsForInserts",
            "fallbackToSystemKeyStore",
            "jdbcCompliantTruncation")
        .forEach(key -> options.setProperty(key, "false"));
    return Driver.connect(
        Configuration.parse("jdbc:mariadb://" + server.hostAndPort() + "/", options));
  }

  @Override
  void configure(Session session) throws SQLException {
    // Values are escaped with backslashes, and '' must stay ''.
    String mode =
        "REPLACE(REPLACE(@@sql_mode, 'NO_BACKSLASH_ESCAPES', ''), 'EMPTY_STRING_IS_NULL', '')";
    String writing =
        ", innodb_lock_wait_timeout = %d, lock_wait_timeout = %<d, sql_notes = 1, max_error_count = 64"
            .formatted(lockTimeout().toSeconds());
    // A slow step holds back its reader for longer than a server waits by default.
    session.run(
        "SET NAMES utf8mb4, autocommit = 1, time_zone = '%s', net_write_timeout = 86400, wait_timeout = 86400, sql_mode = CONCAT(%s, '%s')%s"
            .formatted(
                zone().equals(ZoneOffset.UTC) ? "+00:00" : zone().getId(),
                mode,
                session.use() == Use.WRITE ? ",STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO" : "",
                session.use() == Use.WRITE ? writing : ""));
    if (session.use() == Use.READ) {
      session.run("SET SESSION TRANSACTION READ ONLY");
    } else if (session.use() == Use.WRITE) {
      session.run("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
    }
  }

  private static org.mariadb.jdbc.Connection unwrap(Connection connection) throws SQLException {
    return connection.unwrap(org.mariadb.jdbc.Connection.class);
  }

  @Override
  boolean reset(Session session) throws SQLException {
    unwrap(session.connection()).getClient().execute(ResetPacket.INSTANCE, true);
    if (session.use() == Use.SCRIPT) {
      // A reset keeps the chosen database and role.
      session.run("USE " + SYNTAX.name(server.database()));
      return !changesRoles;
    }
    return true;
  }

  @Override
  void permit(Script.Statement statement) {
    if (statement.startsWith("load (?:data|xml) (?:\\S+ )?local")) {
      throw new Failure(
          "LOAD DATA LOCAL is refused; read the file with csv-input and write it with"
              + " table-output");
    }
    if (statement.startsWith("set role")) {
      changesRoles = true;
    }
  }

  @Override
  void interrupt(Connection connection, @Nullable Statement running) throws SQLException {
    unwrap(connection).cancelCurrentQuery();
  }

  /** With a stream set, the driver opens no file, whatever the SQL or the server asks for. */
  @Override
  void guard(Statement statement) throws SQLException {
    statement
        .unwrap(org.mariadb.jdbc.Statement.class)
        .setLocalInfileInputStream(InputStream.nullInputStream());
  }

  @Override
  boolean isTransactional(Script.Statement statement) {
    return statement.startsWith(
        "select|with|values|insert|update|delete|replace|do|use|savepoint|(?:create|drop)"
            + " temporary|set(?! autocommit| password)");
  }

  /** What follows the last statement that commits by itself can still be rolled back. */
  @Override
  void beginLoosely(Session session) throws SQLException {
    session.run("SET autocommit = 0");
  }

  @Override
  void begin(Session session) throws SQLException {
    session.run("SET autocommit = 0");
  }

  @Override
  void end(Session session, boolean commit) throws SQLException {
    session.run(commit ? "COMMIT" : "ROLLBACK");
  }

  @Override
  ResultSet query(Session session, String sql) throws SQLException {
    PreparedStatement statement = session.prepare(sql);
    statement.setFetchSize(ResultRows.FIRST_FETCH);
    return statement.executeQuery();
  }

  /** The server sends without being asked, so a larger fetch would save nothing. */
  @Override
  void fetch(ResultSet result, int rows) {}

  @Override
  String reason(SQLException error) {
    return super.reason(error).replaceFirst("^\\(conn=\\d+\\) ", "").replaceFirst(" at row 1$", "");
  }

  @Override
  String advice(SQLException error) {
    return server.tlsAdvice(error);
  }

  @Override
  Optional<TableName> find(Session session, TableName table) throws SQLException {
    try {
      session.run("SELECT 1 FROM " + table.sql(SYNTAX) + " LIMIT 0");
      return Optional.of(table);
    } catch (SQLException refused) {
      if (refused.getErrorCode() == NO_SUCH_TABLE || refused.getErrorCode() == NO_SUCH_DATABASE) {
        return Optional.empty();
      }
      // A user who may only insert cannot select, and still sees the table listed.
      if (engine(session, table).isEmpty()) {
        throw refused;
      }
      return Optional.of(table);
    }
  }

  private List<String> engine(Session session, TableName table) throws SQLException {
    return session.texts(
        "SELECT engine FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
        Objects.requireNonNullElse(table.schema(), server.database()),
        table.table());
  }

  @Override
  List<String> tables(Session session) throws SQLException {
    return session.texts("SHOW TABLES").stream().map(TableName::written).toList();
  }

  @Override
  StoredColumn column(ResultSet result, int index) throws SQLException {
    StoredColumn column = super.column(result, index);
    ResultSetMetaData about = result.getMetaData();
    int scale = about.getScale(index);
    return switch (column.declared().replace(" unsigned", "")) {
      case "bigint" ->
          column.declared().equals("bigint") ? column : column.as(Storage.DECIMAL, 20, 0);
      case "tinyint", "boolean", "year" -> column.as(Storage.INTEGER);
      case "bit" -> column.as(about.getPrecision(index) == 1 ? Storage.BOOLEAN : Storage.BITS);
      // A sum or product claims more digits than its values are likely to have.
      case "decimal" ->
          column.size() > ColumnType.MOST_DIGITS && about.getTableName(index).isEmpty()
              ? column.as(Storage.NUMBER)
              : column;
      case "float" -> column.as(Storage.FLOAT, 0, scale > 30 ? -1 : scale);
      case "double" -> column.as(Storage.DOUBLE, 0, scale > 30 ? -1 : scale);
      case "timestamp" -> column.as(Storage.TIMESTAMPTZ, 0, scale);
      case "json" -> column.as(Storage.JSON, 0, -1);
      // The server counts the length of these in its own way, and says when it cuts.
      case "tinytext", "text", "mediumtext", "longtext", "enum", "set" ->
          column.as(Storage.TEXT, 0, -1);
      default -> column;
    };
  }

  @Override
  Getter getter(StoredColumn column) {
    return switch (column.storage()) {
      case TIMESTAMPTZ -> converting(LocalDateTime.class, time -> time.atZone(zone()).toInstant());
      // A TIME may be negative or longer than a day, which the driver would wrap around.
      case TIME -> converting(Duration.class, time -> LocalTime.ofNanoOfDay(time.toNanos()));
      case BITS -> converting(byte[].class, bits -> new BigInteger(1, bits).longValueExact());
      default -> super.getter(column);
    };
  }

  @Override
  String tableOptions() {
    return " ENGINE = InnoDB";
  }
}
