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
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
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
  private static final int UNSAFE_FOR_BINARY_LOG = 1592;
  private static final int DATA_TRUNCATED = 1265;
  private static final int CHECK_FAILED = 3819;
  private static final int MOST_INDEXED_CHARACTERS = 760;
  private static final String MAY_WIDEN = "Ladle may widen this";

  static {
    // The driver would log every error that Ladle reports or expects, values included.
    System.setProperty("mariadb.logging.disable", "true");
  }

  private final Server server;
  private volatile boolean changesRoles;
  private volatile boolean mariaDb;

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
    Properties options = server.credentials(site());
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
    org.mariadb.jdbc.Connection connection =
        Driver.connect(
            Configuration.parse("jdbc:mariadb://" + server.hostAndPort() + "/", options));
    mariaDb = connection.getContext().getVersion().isMariaDBServer();
    return connection;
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
    return super.reason(error)
        .replaceAll("^\\(conn=\\d+\\) |^Column set to default value; | at row 1$", "");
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
      throw refused;
    }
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
      case TIMESTAMP -> timestamps(time -> time);
      case TIMESTAMPTZ -> timestamps(time -> time.atZone(zone()).toInstant());
      // A TIME may be negative or longer than a day, which the driver would wrap around.
      case TIME -> converting(Duration.class, time -> LocalTime.ofNanoOfDay(time.toNanos()));
      case BITS -> converting(byte[].class, bits -> new BigInteger(1, bits).longValueExact());
      default -> super.getter(column);
    };
  }

  /** Asked in any other way, the driver passes a time through the JVM's zone, which may skip it. */
  private static Getter timestamps(Function<LocalDateTime, Object> convert) {
    GregorianCalendar utc = GregorianCalendar.from(Instant.EPOCH.atZone(ZoneOffset.UTC));
    return (result, at) -> {
      java.sql.Timestamp read = result.getTimestamp(at, utc);
      if (read == null) {
        return null;
      }
      LocalDateTime time = LocalDateTime.ofInstant(read.toInstant(), ZoneOffset.UTC);
      if (time.getMonthValue() == 12 || time.getDayOfMonth() >= 28 || time.getDayOfMonth() <= 3) {
        // That is where a calendar puts month 0, day 0 and 31 February. This way of asking throws.
        result.getObject(at, LocalDateTime.class);
      }
      return convert.apply(time);
    };
  }

  @Override
  String timeText(Object time) {
    return SqlTime.text(local(time));
  }

  private Object local(Object value) {
    return value instanceof Instant instant ? LocalDateTime.ofInstant(instant, zone()) : value;
  }

  /** The default collation would take 'a', 'A' and 'a ' for one key. */
  @Override
  String typeName(ColumnType type, int keys) {
    String exact =
        " CHARACTER SET utf8mb4 COLLATE " + (mariaDb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin");
    String size = "(" + (MOST_INDEXED_CHARACTERS / Math.max(1, keys) - 4) + ")";
    return switch (type.family()) {
      case TEXT -> (keys > 0 ? "VARCHAR" + size : "LONGTEXT") + exact;
      case INTEGER, DECIMAL -> type.sql() + " COMMENT '" + MAY_WIDEN + "'";
      // BOOLEAN is a tinyint here, and would be read back as a number.
      case BOOLEAN -> "BIT(1)";
      case TIME -> "TIME(6)";
      case TIMESTAMP -> "DATETIME(6)";
      // Without a default, older servers would set it to the time of each change.
      case TIMESTAMPTZ ->
          keys > 0 ? "TIMESTAMP(6) DEFAULT CURRENT_TIMESTAMP(6)" : "TIMESTAMP(6) NULL";
      case BINARY -> keys > 0 ? "VARBINARY" + size : "LONGBLOB";
      case DOUBLE, DATE, JSON -> type.sql();
    };
  }

  @Override
  String createTable(String table, String columns) {
    return super.createTable(table, columns) + " ENGINE = InnoDB";
  }

  @Override
  Optional<String> widening(Session session, StoredTable table, String column, ColumnType type)
      throws SQLException {
    return session
        .texts(
            "SELECT is_nullable FROM information_schema.columns WHERE table_schema = ? AND"
                + " table_name = ? AND column_name = ? AND column_comment = ? AND extra = '' AND"
                + " COALESCE(column_default, 'NULL') = 'NULL'",
            schema(table.name()),
            table.name().table(),
            column,
            MAY_WIDEN)
        .stream()
        .findAny()
        .map(
            nullable ->
                "ALTER TABLE %s MODIFY %s %s%s"
                    .formatted(
                        table.sql(),
                        SYNTAX.name(column),
                        typeName(type, 0),
                        nullable.equals("NO") ? " NOT NULL" : ""));
  }

  private String schema(TableName table) {
    return Objects.requireNonNullElse(table.schema(), server.database());
  }

  @Override
  void requireTransactional(Session session, TableName table) throws SQLException {
    List<String> engine =
        session.texts(
            "SELECT engine FROM information_schema.tables WHERE table_schema = ? AND table_name = ?"
                + " AND engine <> 'InnoDB'",
            schema(table),
            table.table());
    if (!engine.isEmpty()
        && session
            .texts(
                "SELECT 1 FROM information_schema.engines WHERE engine = ? AND transactions ="
                    + " 'YES'",
                engine.get(0))
            .isEmpty()) {
      throw new Failure(
          "the table '%s' is a %s table, which cannot undo a failed load; change it with ALTER TABLE %1$s ENGINE = InnoDB"
              .formatted(table, engine.get(0)));
    }
  }

  @Override
  boolean appendsConcurrently() {
    return true;
  }

  @Override
  void lock(Session session, List<String> tables) throws SQLException {
    for (String key : lockKeys(server.database(), tables)) {
      if (!session
          .texts("SELECT GET_LOCK('ladle %s', %d)".formatted(key, lockTimeout().toSeconds()))
          .equals(List.of("1"))) {
        throw lockedOut();
      }
    }
  }

  @Override
  Function<Object, @Nullable Object> fit(StoredColumn column) {
    return super.fit(column)
        .andThen(
            value -> {
              if (column.declared().equals("year")
                  && value instanceof Long year
                  && year > 0
                  && year < 100) {
                throw ColumnFit.bad(year, "would be given a century");
              } else if (value instanceof Double number && !Double.isFinite(number)) {
                throw ColumnFit.bad(number, "is not a number that MariaDB or MySQL keeps");
              }
              return value;
            });
  }

  @Override
  void bind(PreparedStatement statement, int index, @Nullable Object value, StoredColumn column)
      throws SQLException {
    // As text, a time cannot be moved into the JVM's zone.
    statement.setObject(
        index, value != null && SqlTime.isTemporal(value) ? timeText(value) : value);
  }

  /** With LOCAL, the server turns every error about a row into a warning and goes on. */
  @Override
  Loader bulk(Session session, String table, List<StoredColumn> columns) {
    StringJoiner fields = new StringJoiner(", ");
    StringJoiner settings = new StringJoiner(", ", " SET ", "").setEmptyValue("");
    for (StoredColumn column : columns) {
      String name = SYNTAX.name(column.name());
      if (column.storage() == Storage.BINARY || column.declared().equals("bit")) {
        String variable = "@v" + columns.indexOf(column);
        fields.add(variable);
        settings.add(
            name
                + (column.storage() == Storage.BINARY ? " = UNHEX(%s)" : " = CAST(%s AS UNSIGNED)")
                    .formatted(variable));
      } else {
        fields.add(name);
      }
    }
    String load =
        "LOAD DATA LOCAL INFILE 'rows' INTO TABLE %s CHARACTER SET utf8mb4 (%s)%s"
            .formatted(table, fields, settings);
    return rows -> {
      BulkText text = new BulkText(rows, "", this::local);
      return () -> {
        try (Statement statement = session.statement()) {
          statement
              .unwrap(org.mariadb.jdbc.Statement.class)
              .setLocalInfileInputStream(text.stream());
          long written = statement.executeLargeUpdate(load);
          for (java.sql.SQLWarning warning = statement.getWarnings();
              warning != null;
              warning = warning.getNextWarning()) {
            if (warning.getErrorCode() != UNSAFE_FOR_BINARY_LOG) {
              throw new Refusal(String.valueOf(warning.getMessage()));
            }
          }
          Loader.requireAll(written, rows);
        }
      };
    };
  }

  @Override
  boolean isBadRow(SQLException error) {
    return super.isBadRow(error)
        || error.getErrorCode() == DATA_TRUNCATED
        || error.getErrorCode() == CHECK_FAILED;
  }

  /** Without an index on one side, a join here compares every row with every row. */
  @Override
  Optional<String> createStage(
      Session session, String stage, String select, StoredTable table, List<StoredColumn> keys) {
    int most = MOST_INDEXED_CHARACTERS / Math.max(1, keys.size());
    String index =
        keys.stream()
            .map(
                key ->
                    SYNTAX.name(key.name())
                        + (key.declared().matches(".*(text|blob)") || key.size() > most
                            ? "(" + Math.min(most, 255) + ")"
                            : ""))
            .collect(Collectors.joining(", "));
    return Optional.of(
        "CREATE TEMPORARY TABLE %s %s ENGINE = InnoDB %s"
            .formatted(stage, keys.isEmpty() ? "" : "(KEY (" + index + "))", select));
  }

  @Override
  String updateFromStage(String table, String stage, String on, List<StoredColumn> changed) {
    return "UPDATE %s t JOIN %s s ON %s SET %s"
        .formatted(table, stage, on, each(changed, "t.%s = s.%<s", ", "));
  }

  /** The stage's columns are renamed, so that a condition's names can only mean the table's. */
  @Override
  String deleteByStage(String table, String stage, List<StoredColumn> keys) {
    StringJoiner renamed = new StringJoiner(", ");
    StringJoiner on = new StringJoiner(" AND ");
    for (int index = 0; index < keys.size(); index++) {
      renamed.add(SYNTAX.name(keys.get(index).name()) + " AS ladle_" + index);
      on.add(SYNTAX.name(keys.get(index).name()) + " = ladle_" + index);
    }
    return "DELETE %s FROM %<s, (SELECT %s FROM %s) ladle_keys WHERE %s"
        .formatted(table, renamed, stage, on);
  }
}
