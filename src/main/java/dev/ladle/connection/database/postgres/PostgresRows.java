package dev.ladle.connection.database.postgres;

import static dev.ladle.connection.database.postgres.PostgresBinary.DAY_MICROS;
import static dev.ladle.connection.database.postgres.PostgresBinary.EPOCH_DAY;
import static dev.ladle.connection.database.postgres.PostgresBinary.NEGATIVE;

import dev.ladle.connection.database.jdbc.Session;
import dev.ladle.connection.database.read.PendingBatch;
import dev.ladle.connection.database.read.RowSource;
import dev.ladle.connection.database.type.ColumnFit;
import dev.ladle.connection.database.type.Digits;
import dev.ladle.connection.database.type.StoredColumn;
import dev.ladle.connection.database.type.StoredColumn.Storage;
import dev.ladle.connection.database.type.TypeMappings;
import dev.ladle.connection.database.type.Untyped;
import dev.ladle.data.ColumnType;
import dev.ladle.data.ColumnType.Family;
import dev.ladle.data.batch.ColumnVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/**
 * A query's rows as PostgreSQL's binary COPY streams them, which costs both ends least and never
 * makes the server wait to be asked for more.
 */
final class PostgresRows implements RowSource {
  private final CopyOut copy;
  private final List<StoredColumn> columns;
  private final Storage[] storages;
  private final int[] skipped;
  private int start = PostgresBinary.HEADER.length;

  private PostgresRows(CopyOut copy, List<StoredColumn> columns) {
    this.copy = copy;
    this.columns = columns;
    storages = columns.stream().map(StoredColumn::storage).toArray(Storage[]::new);
    skipped = columns.stream().mapToInt(each -> PostgresBinary.isVersioned(each) ? 1 : 0).toArray();
  }

  /** Null if the query cannot be a subquery, or the server has no such COPY. */
  static @Nullable RowSource start(Session session, String sql) throws SQLException {
    String query = "(\n" + sql + "\n)";
    try {
      List<StoredColumn> columns = session.describe("SELECT * FROM " + query + " q LIMIT 0");
      StringJoiner names = new StringJoiner(", ");
      StringJoiner values = new StringJoiner(", ");
      for (int index = 0; index < columns.size(); index++) {
        String name = "c" + index;
        names.add(name);
        // Unlike a cast, concat gives the text that any client would see.
        values.add(
            PostgresBinary.knows(columns.get(index))
                ? name
                : "CASE WHEN num_nulls(%s) = 0 THEN concat(%<s) END".formatted(name));
      }
      if (!columns.stream().allMatch(PostgresBinary::knows)) {
        // The offset keeps each value from being computed twice.
        query =
            "(SELECT %s FROM (SELECT * FROM %s q OFFSET 0) q (%s))".formatted(values, query, names);
      }
      return new PostgresRows(
          session
              .connection()
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyOut("COPY " + query + " TO STDOUT (FORMAT binary)"),
          columns);
    } catch (SQLException refused) {
      if (!String.valueOf(refused.getSQLState()).matches("42.*|0A.*")) {
        throw refused;
      }
      session.rollback();
      session.begin();
      return null;
    }
  }

  @Override
  public List<StoredColumn> columns() {
    return columns;
  }

  /** Each message is one row: a count, and each cell after its length. The first has a header. */
  @Override
  public boolean read(PendingBatch into) throws SQLException {
    byte[] row = copy.readFromCopy();
    if (row == null || row[start] == -1) {
      while (copy.isActive()) {
        copy.readFromCopy();
      }
      return false;
    }
    int at = start + Short.BYTES;
    start = 0;
    for (int column = 0; column < storages.length; column++) {
      int length = int32(row, at);
      at += Integer.BYTES;
      if (length < 0) {
        into.vector(column).addNull();
      } else {
        cell(row, at, length, column, into);
        at += length;
      }
    }
    return true;
  }

  private static int int16(byte[] row, int at) {
    return row[at] << 8 | (row[at + 1] & 0xFF);
  }

  private static int int32(byte[] row, int at) {
    return int16(row, at) << 16 | (int16(row, at + 2) & 0xFFFF);
  }

  private static long int64(byte[] row, int at) {
    return (long) int32(row, at) << 32 | (int32(row, at + 4) & 0xFFFFFFFFL);
  }

  private void cell(byte[] row, int at, int length, int column, PendingBatch batch) {
    ColumnVector into = batch.vector(column);
    switch (storages[column]) {
      case INTEGER ->
          into.addLong(
              length == 8 ? int64(row, at) : length == 4 ? int32(row, at) : int16(row, at));
      case BITS -> into.addLong(Integer.toUnsignedLong(int32(row, at)));
      case BOOLEAN -> into.addLong(row[at]);
      case FLOAT -> into.add(ColumnFit.widen(Float.intBitsToFloat(int32(row, at))));
      case DOUBLE -> into.addLong(int64(row, at));
      case DECIMAL, NUMBER -> numeric(row, at, column, batch);
      case DATE -> moment(int32(row, at), 1, column, batch);
      case TIMESTAMP, TIMESTAMPTZ -> moment(int64(row, at), DAY_MICROS, column, batch);
      case TIME -> {
        if (int64(row, at) == DAY_MICROS) {
          batch.addMisfit(column, "24:00:00");
        } else {
          into.addLong(int64(row, at));
        }
      }
      default -> into.addBytes(row, at + skipped[column], at + length);
    }
  }

  private static void moment(long value, long day, int column, PendingBatch batch) {
    long most = TypeMappings.MOST_YEARS * 365 * day;
    if (-most < value && value < most) {
      batch.vector(column).addLong(value + EPOCH_DAY * day);
    } else {
      boolean infinite = value == Integer.MAX_VALUE || value == Long.MAX_VALUE;
      batch.addMisfit(
          column,
          value < 0
              ? "-infinity"
              : infinite ? "infinity" : LocalDate.ofEpochDay(value / day + EPOCH_DAY).toString());
    }
  }

  /** A count of groups of four digits, the first one's power, a sign, a scale, and the groups. */
  private static void numeric(byte[] row, int at, int column, PendingBatch batch) {
    ColumnVector into = batch.vector(column);
    int groups = int16(row, at) & 0xFFFF;
    int sign = int16(row, at + 4);
    int scale = int16(row, at + 6);
    int groupScale = 4 * (groups - 1 - int16(row, at + 2));
    boolean finite = sign == 0 || sign == NEGATIVE;
    Family family = into.type().family();
    if (finite && groups <= 4 && scale <= ColumnType.MOST_DIGITS && family != Family.TEXT) {
      long digits = 0;
      for (int group = 0; group < groups; group++) {
        digits = digits * 10_000 + int16(row, at + 8 + 2 * group);
      }
      digits = Digits.shift(sign == 0 ? digits : -digits, scale - groupScale);
      if (digits != Digits.NONE && family == Family.BINARY) {
        Untyped.addDecimal(into, digits, scale);
        return;
      } else if (Digits.addExact(digits, scale, into)) {
        return;
      }
    }
    String text = (sign & 0x1000) == 0 ? "NaN" : (sign & 0x2000) == 0 ? "Infinity" : "-Infinity";
    if (finite) {
      StringBuilder digits = new StringBuilder(sign == 0 ? "0" : "-0");
      for (int group = 0; group < groups; group++) {
        digits.append(Integer.toString(10_000 + int16(row, at + 8 + 2 * group)), 1, 5);
      }
      text =
          new BigDecimal(new BigInteger(digits.toString()), groupScale)
              .setScale(scale)
              .toPlainString();
    }
    if (family == Family.BINARY) {
      Untyped.addNumber(into, text);
    } else if (family == Family.TEXT) {
      into.add(text);
    } else if (finite) {
      into.add(new BigDecimal(text));
    } else {
      batch.addMisfit(column, text);
    }
  }

  /** The driver holds the connection for as long as it thinks that the copy goes on. */
  @Override
  public void abandon() {
    try {
      if (copy.isActive()) {
        copy.cancelCopy();
      }
    } catch (SQLException ignored) {
      // The connection is given up either way.
    }
  }
}
