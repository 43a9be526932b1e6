package dev.ladle.connection.database.postgres;

import dev.ladle.connection.database.type.Digits;
import dev.ladle.connection.database.type.StoredColumn;
import dev.ladle.connection.database.type.StoredColumn.Storage;
import dev.ladle.data.ColumnType;
import dev.ladle.data.ColumnType.Family;
import dev.ladle.data.Values;
import dev.ladle.data.batch.Batch;
import dev.ladle.data.batch.ColumnVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Rows as PostgreSQL's binary COPY reads them, which saves the server parsing their text. */
final class PostgresBinary {
  static final byte[] HEADER =
      "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(java.nio.charset.StandardCharsets.ISO_8859_1);
  static final long DAY_MICROS = 86_400 * ColumnVector.MICROS;

  /** PostgreSQL counts from the year 2000. */
  static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();

  static final int NEGATIVE = 0x4000;

  /** The types whose binary form is their text, or in the case of jsonb a byte and then that. */
  private static final Set<String> SENT_AS_TEXT =
      Set.of("text", "varchar", "bpchar", "json", "jsonb");

  /** A length, four fields of two bytes, and the groups of 38 digits. */
  private static final int LONGEST_NUMBER = 4 + 8 + 2 * 11;

  private final Storage[] storages;
  private final int[] widths;
  private final boolean[] versioned;

  PostgresBinary(List<StoredColumn> columns) {
    storages = columns.stream().map(StoredColumn::storage).toArray(Storage[]::new);
    widths = columns.stream().mapToInt(PostgresTypes::integerBytes).toArray();
    versioned = new boolean[storages.length];
    for (int column = 0; column < versioned.length; column++) {
      versioned[column] = isVersioned(columns.get(column));
    }
  }

  /** Whether Ladle knows the binary form of a column's type. */
  static boolean knows(StoredColumn column) {
    ColumnType type = column.type();
    return column.isNumber()
        || (type != null && type.family() != Family.TEXT)
        || SENT_AS_TEXT.contains(column.declared());
  }

  static boolean isVersioned(StoredColumn column) {
    return column.declared().equals("jsonb");
  }

  /** Whether a batch can be written, which it cannot if a number travels as its digits. */
  boolean takes(Batch rows) {
    return IntStream.range(0, storages.length)
        .noneMatch(
            column ->
                (storages[column] == Storage.NUMBER || storages[column] == Storage.DECIMAL)
                    && !rows.vector(column).type().isNumber());
  }

  ByteBuffer write(Batch rows) {
    ColumnVector[] vectors = rows.vectors();
    int most = Short.BYTES * rows.size();
    for (int column = 0; column < vectors.length; column++) {
      ColumnVector vector = vectors[column];
      boolean numeric = storages[column] == Storage.NUMBER || storages[column] == Storage.DECIMAL;
      most +=
          ColumnVector.holdsBytes(vector.type())
              ? 5 * rows.size() + vector.start(rows.size())
              : (numeric ? LONGEST_NUMBER : 12) * rows.size();
    }
    ByteBuffer out = ByteBuffer.allocate(most);
    for (int row = 0; row < rows.size(); row++) {
      row(vectors, row, out);
    }
    return out.flip();
  }

  private void row(ColumnVector[] vectors, int row, ByteBuffer out) {
    out.putShort((short) vectors.length);
    for (int column = 0; column < vectors.length; column++) {
      ColumnVector vector = vectors[column];
      if (vector.isNull(row)) {
        out.putInt(-1);
        continue;
      }
      switch (storages[column]) {
        case INTEGER, BITS -> integer(vector.getLong(row), widths[column], out);
        case BOOLEAN -> out.putInt(1).put((byte) vector.getLong(row));
        case FLOAT -> out.putInt(4).putFloat((float) vector.getDouble(row));
        case DOUBLE, TIME -> integer(vector.getLong(row), 8, out);
        case DATE -> integer(vector.getLong(row) - EPOCH_DAY, 4, out);
        case TIMESTAMP, TIMESTAMPTZ ->
            integer(vector.getLong(row) - EPOCH_DAY * DAY_MICROS, 8, out);
        case DECIMAL, NUMBER -> numeric(vector, row, out);
        default -> {
          int length = vector.end(row) - vector.start(row);
          if (versioned[column]) {
            out.putInt(1 + length).put((byte) 1);
          } else {
            out.putInt(length);
          }
          out.put(vector.bytes(), vector.start(row), length);
        }
      }
    }
  }

  private static void integer(long value, int bytes, ByteBuffer out) {
    out.putInt(bytes);
    switch (bytes) {
      case 2 -> out.putShort((short) value);
      case 4 -> out.putInt((int) value);
      default -> out.putLong(value);
    }
  }

  /** A count of groups of four digits, the first one's power, a sign, a scale, and the groups. */
  private static void numeric(ColumnVector vector, int row, ByteBuffer out) {
    int scale = vector.type().scale();
    int fractionGroups = (scale + 3) / 4;
    long digits =
        vector.fitsLong(row)
            ? Digits.shift(vector.getLong(row), 4 * fractionGroups - scale)
            : Digits.NONE;
    BigInteger large = null;
    if (digits == Digits.NONE) {
      large =
          new BigDecimal(Values.text(Objects.requireNonNull(vector.get(row))))
              .setScale(4 * fractionGroups)
              .unscaledValue();
    }
    String text = large == null ? "" : large.abs().toString();
    int groups = ((large == null ? Digits.count(digits) : text.length()) + 3) / 4;
    out.putInt(8 + 2 * groups)
        .putShort((short) groups)
        .putShort((short) (groups - fractionGroups - 1))
        .putShort((short) ((large == null ? digits : large.signum()) < 0 ? NEGATIVE : 0))
        .putShort((short) scale);
    for (int group = groups - 1; group >= 0; group--) {
      int end = text.length() - 4 * group;
      out.putShort(
          (short)
              (large == null
                  ? Math.abs(digits) / Digits.power(4 * group) % 10_000
                  : Integer.parseInt(text, Math.max(0, end - 4), end, 10)));
    }
  }
}
