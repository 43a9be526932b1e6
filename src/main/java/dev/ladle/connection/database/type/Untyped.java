package dev.ladle.connection.database.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.data.batch.ColumnVector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a column whose type only its values tell. Each waits in a binary vector, as a byte
 * for its kind and then its value.
 */
public final class Untyped {
  /** What a cell holds. */
  public enum Kind {
    INTEGER,
    DOUBLE,
    /** A short one: its digits, then its scale. Any other is text. */
    DECIMAL,
    TEXT,
    BYTES
  }

  private static final Kind[] KINDS = Kind.values();

  private Untyped() {}

  public static void addInteger(ColumnVector into, long value) {
    add(into, Kind.INTEGER, value, 0);
  }

  public static void addDouble(ColumnVector into, double value) {
    add(into, Kind.DOUBLE, Double.doubleToRawLongBits(value), 0);
  }

  public static void addDecimal(ColumnVector into, long digits, int scale) {
    add(into, Kind.DECIMAL, digits, scale);
  }

  /** Adds an exact number as its database prints it. */
  public static void addNumber(ColumnVector into, @Nullable String text) {
    if (text == null) {
      into.addNull();
    } else {
      addNumber(into, text.getBytes(UTF_8), 0, text.length());
    }
  }

  public static void addNumber(ColumnVector into, byte[] text, int from, int until) {
    long digits = until - from > 30 ? Digits.NONE : Digits.read(text, from, until);
    if (digits == Digits.NONE) {
      add(into, Kind.TEXT, text, from, until);
      return;
    }
    int point = from;
    while (point < until - 1 && text[point] != '.') {
      point++;
    }
    addDecimal(into, digits, until - 1 - point);
  }

  public static void add(ColumnVector into, Kind kind, byte[] value, int from, int until) {
    int at = into.reserve(1 + until - from);
    into.bytes()[at] = (byte) Arrays.binarySearch(KINDS, kind);
    System.arraycopy(value, from, into.bytes(), at + 1, until - from);
  }

  private static void add(ColumnVector into, Kind kind, long bits, int scale) {
    int at = into.reserve(2 + Long.BYTES);
    ByteBuffer.wrap(into.bytes())
        .put(at, (byte) Arrays.binarySearch(KINDS, kind))
        .putLong(at + 1, bits)
        .put(at + 1 + Long.BYTES, (byte) scale);
  }

  public static Kind kind(ColumnVector cells, int row) {
    return KINDS[cells.bytes()[cells.start(row)]];
  }

  /** An integer, a double's bits or a decimal's digits. */
  public static long bits(ColumnVector cells, int row) {
    return ByteBuffer.wrap(cells.bytes()).getLong(cells.start(row) + 1);
  }

  public static int scale(ColumnVector cells, int row) {
    return cells.bytes()[cells.end(row) - 1];
  }

  /** Adds the bytes of a text or binary cell to a vector that holds such. */
  public static void copy(ColumnVector cells, int row, ColumnVector into) {
    into.addBytes(cells.bytes(), cells.start(row) + 1, cells.end(row));
  }

  /** A cell that is not NULL as a Long, Double, String or byte array. */
  public static Object get(ColumnVector cells, int row) {
    int from = cells.start(row) + 1;
    return switch (kind(cells, row)) {
      case INTEGER -> (Object) bits(cells, row);
      case DOUBLE -> (Object) Double.longBitsToDouble(bits(cells, row));
      case DECIMAL -> BigDecimal.valueOf(bits(cells, row), scale(cells, row)).toPlainString();
      case TEXT -> new String(cells.bytes(), from, cells.end(row) - from, UTF_8);
      case BYTES -> Arrays.copyOfRange(cells.bytes(), from, cells.end(row));
    };
  }
}
