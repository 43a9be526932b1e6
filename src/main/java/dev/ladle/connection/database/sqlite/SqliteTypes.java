package dev.ladle.connection.database.sqlite;

import dev.ladle.connection.database.jdbc.Session;
import dev.ladle.connection.database.type.ColumnFit;
import dev.ladle.connection.database.type.ColumnMapping;
import dev.ladle.connection.database.type.Digits;
import dev.ladle.connection.database.type.SqlTime;
import dev.ladle.connection.database.type.StoredColumn;
import dev.ladle.connection.database.type.StoredColumn.Storage;
import dev.ladle.connection.database.type.TypeMappings;
import dev.ladle.connection.database.write.StoredTable;
import dev.ladle.data.BadValue;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Values;
import dev.ladle.data.batch.ColumnVector;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.core.CoreStatement;

/** How Ladle's types live in SQLite, which has only integers, doubles, text and bytes. */
public final class SqliteTypes extends TypeMappings {
  private static final int SURE_DIGITS = 15;
  private static final Pattern NUMBER =
      Pattern.compile("\\s*+[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?\\s*+");

  private static final Pattern SIZE =
      Pattern.compile("\\(\\s*(\\d{1,3})\\s*(?:,\\s*(\\d{1,3})\\s*)?\\)");

  SqliteTypes() {
    super(ZoneOffset.UTC);
  }

  @Override
  public StoredColumn column(ResultSet result, int index) throws SQLException {
    // The driver's own answer is guessed from the first row where nothing was declared.
    String declared =
        ((CoreStatement) result.getStatement())
            .pointer.safeRun(
                (database, statement) -> database.column_decltype(statement, index - 1));
    declared = declared == null ? "" : declared.toLowerCase(Locale.ROOT);
    Matcher size = SIZE.matcher(declared);
    boolean sized = size.find();
    return new StoredColumn(
        result.getMetaData().getColumnLabel(index),
        declared,
        Storage.ANY,
        sized ? Integer.parseInt(size.group(1)) : 0,
        sized ? Integer.parseInt(Objects.requireNonNullElse(size.group(2), "0")) : -1);
  }

  /** A column takes values of any type, so fitting only checks them, and binding converts. */
  @Override
  public ColumnMapping of(StoredColumn column) {
    Affinity affinity = Affinity.of(column.declared());
    UnaryOperator<Object> kept = kept(column);
    return standard(column)
        .fitting(
            (given, misfits) -> {
              for (int row = 0; row < given.size(); row++) {
                try {
                  if (!given.isNull(row) && !isPlain(given, row, affinity)) {
                    var unused = kept.apply(Objects.requireNonNull(given.get(row)));
                  }
                } catch (BadValue unfit) {
                  misfits.accept(unfit.getMessage(), row);
                }
              }
              return given;
            })
        .binding(
            (values, row) ->
                values.type().scale() > 0
                        && affinity != Affinity.TEXT
                        && isPlain(values, row, affinity)
                    ? (Object) Digits.toDouble(values.getLong(row), values.type().scale())
                    : kept.apply(Objects.requireNonNull(values.get(row))));
  }

  /** Whether a value is sure to be kept. */
  private static boolean isPlain(ColumnVector values, int row, Affinity affinity) {
    return switch (values.type().family()) {
      case INTEGER, DECIMAL ->
          values.fitsLong(row) && Digits.isSureInDouble(values.getLong(row), values.type().scale());
      case DOUBLE -> !Double.isNaN(values.getDouble(row));
      case TEXT, JSON -> affinity == Affinity.TEXT || affinity == Affinity.BLOB;
      default -> true;
    };
  }

  /** Ladle's own tables are known by how their definitions are written. */
  @Override
  public List<ColumnMapping> of(Session session, StoredTable table) throws SQLException {
    boolean own =
        session.hasRows(
            "SELECT 1 FROM sqlite_schema WHERE name = %s COLLATE NOCASE AND sql GLOB 'CREATE TABLE `*` (`*'"
                .formatted(session.dialect().syntax().string(table.name().table())));
    return table.columns().stream()
        .map(
            column -> own && column.declared().equals("bigint") ? of(column).guessed() : of(column))
        .toList();
  }

  /** The type that a column's declaration suggests, if any. A decimal's size says nothing. */
  public static @Nullable ColumnType declaredType(String declared) {
    return switch (declared.split("\\(", 2)[0].strip()) {
      case "decimal", "numeric", "decimal blob" -> ColumnType.decimal(1, 0);
      case "boolean", "bool" -> ColumnType.BOOLEAN;
      case "date" -> ColumnType.DATE;
      case "time" -> ColumnType.TIME;
      case "timestamp", "datetime" -> ColumnType.TIMESTAMP;
      case "timestamptz" -> ColumnType.TIMESTAMPTZ;
      case "json", "json text" -> ColumnType.JSON;
      case "blob" -> ColumnType.BINARY;
      default ->
          switch (Affinity.of(declared)) {
            case INTEGER -> ColumnType.INTEGER;
            case REAL -> ColumnType.DOUBLE;
            case TEXT, BLOB, NUMERIC -> null;
          };
    };
  }

  /** A decimal's column converts nothing, so that one too wide for a double can stay text. */
  static String declaration(ColumnType type) {
    return switch (type.family()) {
      case DECIMAL -> "DECIMAL BLOB(" + type.precision() + "," + type.scale() + ")";
      case JSON -> "JSON TEXT";
      case BINARY -> "BLOB";
      // Not INTEGER, which as a primary key would take nothing else.
      case INTEGER -> "BIGINT";
      default -> type.toString().toUpperCase(Locale.ROOT);
    };
  }

  /** A value as a Long, Double, String or byte array. A decimal is a number if that is exact. */
  static Object plain(Object value) {
    if (value instanceof Boolean truth) {
      return truth ? 1L : 0L;
    } else if (value instanceof BigDecimal decimal) {
      Object number = number(decimal, decimal.scale() > 0);
      return number == null ? decimal.toPlainString() : number;
    }
    return SqlTime.isTemporal(value) ? SqlTime.text(value) : value;
  }

  /** An amount with a fraction stays a double even when it is whole, or dividing it would cut. */
  private static @Nullable Object number(BigDecimal decimal, boolean preferDouble) {
    if (!preferDouble && decimal.scale() == 0 && decimal.unscaledValue().bitLength() < Long.SIZE) {
      return decimal.longValue();
    }
    // Only up to 15 digits does every decimal have a double of its own that SQLite also prints so.
    BigDecimal digits = decimal.precision() <= SURE_DIGITS ? decimal : decimal.stripTrailingZeros();
    double number = Double.parseDouble(digits.toString());
    boolean sure = digits.precision() <= SURE_DIGITS && Math.abs(digits.scale()) < 300;
    return sure || (Double.isFinite(number) && Values.decimal(number).compareTo(digits) == 0)
        ? number
        : null;
  }

  /** Turns values into what a column keeps, refusing those that its affinity would change. */
  private static UnaryOperator<Object> kept(StoredColumn column) {
    Affinity affinity = Affinity.of(column.declared());
    ColumnType declared = declaredType(column.declared());
    boolean forNumbers = declared != null && declared.isNumber();
    return value -> {
      if (affinity == Affinity.TEXT) {
        return value instanceof byte[]
            ? value
            : SqlTime.isTemporal(value) ? SqlTime.text(value) : Values.text(value);
      } else if (value instanceof Double number && number.isNaN()) {
        throw ColumnFit.bad(value, "would become NULL in SQLite");
      }
      Object plain = plain(value);
      if (affinity == Affinity.REAL
          && plain instanceof Long whole
          && !ColumnFit.holds(whole.doubleValue(), BigDecimal.valueOf(whole))) {
        throw changed(value, column);
      }
      if (affinity == Affinity.BLOB
          || !(plain instanceof String text)
          || SqlTime.isTemporal(value)
          || !looksNumeric(text)) {
        return plain;
      }
      Object number;
      try {
        number = number(new BigDecimal(text.strip()), affinity == Affinity.REAL);
      } catch (NumberFormatException hugeExponent) {
        number = null;
      }
      if (number == null || (!forNumbers && !Values.text(number).equals(text))) {
        throw changed(value, column);
      }
      return number;
    };
  }

  private static boolean looksNumeric(String text) {
    return !text.isEmpty() && text.charAt(0) <= '9' && NUMBER.matcher(text).matches();
  }

  private static BadValue changed(Object value, StoredColumn column) {
    return ColumnFit.bad(
        value,
        "would change in an SQLite column of the type "
            + column.declared()
            + "; make the column text");
  }

  /** What SQLite turns a column's values into where it can. */
  private enum Affinity {
    INTEGER,
    TEXT,
    BLOB,
    REAL,
    NUMERIC;

    static Affinity of(String declared) {
      if (declared.contains("int")) {
        return INTEGER;
      } else if (Stream.of("char", "clob", "text").anyMatch(declared::contains)) {
        return TEXT;
      } else if (declared.isEmpty() || declared.contains("blob")) {
        return BLOB;
      }
      return Stream.of("real", "floa", "doub").anyMatch(declared::contains) ? REAL : NUMERIC;
    }
  }
}
