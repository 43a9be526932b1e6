package dev.ladle.pipeline.sql;

import dev.ladle.data.CellParser;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * How each type crosses between Java and DuckDB. Its vector API lacks some types and ties others to
 * the JVM's zone, so times cross as microseconds, and JSON and binary as text.
 */
public final class Wire {
  private static final long MICROS = 1_000_000;

  private Wire() {}

  /** A row from the texts that {@link Sql#text} gave. */
  public static Row parse(@Nullable String[] texts, Columns columns, long origin) {
    @Nullable Object[] cells = new Object[columns.size()];
    for (int index = 0; index < cells.length; index++) {
      cells[index] = CellParser.of(columns.get(index).type()).parse(texts[index]);
    }
    return new Row(cells, origin);
  }

  static DuckDBLogicalType type(ColumnType type) throws SQLException {
    return switch (type.family()) {
      case TEXT, JSON, BINARY -> DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
      case INTEGER, TIME, TIMESTAMP, TIMESTAMPTZ -> DuckDBLogicalType.of(DuckDBColumnType.BIGINT);
      case DECIMAL -> DuckDBLogicalType.decimal(type.precision(), type.scale());
      case DOUBLE -> DuckDBLogicalType.of(DuckDBColumnType.DOUBLE);
      case BOOLEAN -> DuckDBLogicalType.of(DuckDBColumnType.BOOLEAN);
      case DATE -> DuckDBLogicalType.of(DuckDBColumnType.DATE);
    };
  }

  /** A column's expression as it leaves SQL. */
  static String leaving(String expression, ColumnType type) {
    return switch (type.family()) {
      case JSON, BINARY -> Sql.text(expression, type);
      case TIME, TIMESTAMP, TIMESTAMPTZ -> "epoch_us(" + expression + ")";
      default -> expression;
    };
  }

  /** The column's value, from the expression as it enters SQL. */
  static String entering(String expression, ColumnType type) {
    return switch (type.family()) {
      case JSON -> expression + "::JSON";
      case BINARY -> "from_base64(" + expression + ")";
      case TIME -> "make_timestamp(" + expression + ")::TIME";
      case TIMESTAMP -> "make_timestamp(" + expression + ")";
      case TIMESTAMPTZ -> "make_timestamptz(" + expression + ")";
      default -> expression;
    };
  }

  static @Nullable Object read(DuckDBReadableVector vector, long row, ColumnType type) {
    if (vector.isNull(row)) {
      return null;
    }
    return switch (type.family()) {
      case TEXT, JSON -> vector.getString(row);
      case INTEGER -> vector.getLong(row);
      case DECIMAL -> vector.getBigDecimal(row);
      case DOUBLE -> vector.getDouble(row);
      case BOOLEAN -> vector.getBoolean(row);
      case DATE -> vector.getLocalDate(row);
      case TIME -> LocalTime.ofNanoOfDay(vector.getLong(row) * 1000);
      case TIMESTAMP -> LocalDateTime.ofInstant(instant(vector.getLong(row)), ZoneOffset.UTC);
      case TIMESTAMPTZ -> instant(vector.getLong(row));
      case BINARY -> Base64.getDecoder().decode(vector.getString(row));
    };
  }

  private static Instant instant(long micros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(micros, MICROS), Math.floorMod(micros, MICROS) * 1000);
  }

  static void write(List<Row> rows, int column, ColumnType type, DuckDBWritableVector vector) {
    ColumnType.Family family = type.family();
    if (family == ColumnType.Family.TEXT
        || family == ColumnType.Family.JSON
        || family == ColumnType.Family.BINARY) {
      @Nullable String[] texts = new String[rows.size()];
      Arrays.setAll(texts, index -> rows.get(index).text(column));
      vector.setStrings(0, texts);
      return;
    }
    for (int index = 0; index < rows.size(); index++) {
      Object cell = rows.get(index).get(column);
      if (cell == null) {
        vector.setNull(index);
        continue;
      }
      switch (family) {
        case DECIMAL -> vector.setBigDecimal(index, (BigDecimal) cell);
        case DOUBLE -> vector.setDouble(index, (Double) cell);
        case BOOLEAN -> vector.setBoolean(index, (Boolean) cell);
        case DATE -> vector.setDate(index, (LocalDate) cell);
        case TIME -> vector.setLong(index, ((LocalTime) cell).toNanoOfDay() / 1000);
        case TIMESTAMP ->
            vector.setLong(index, micros(((LocalDateTime) cell).toInstant(ZoneOffset.UTC)));
        case TIMESTAMPTZ -> vector.setLong(index, micros((Instant) cell));
        default -> vector.setLong(index, (Long) cell);
      }
    }
  }

  private static long micros(Instant instant) {
    return instant.getEpochSecond() * MICROS + instant.getNano() / 1000;
  }
}
