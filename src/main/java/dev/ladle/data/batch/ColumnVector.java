package dev.ladle.data.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.data.BadValue;
import dev.ladle.data.ColumnType;
import dev.ladle.data.ColumnType.Family;
import dev.ladle.data.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One column of a batch. It is filled from its start, and never changed once it is in a batch.
 *
 * <p>Text and JSON are valid UTF-8, and lie end to end like binary values. Every other value is a
 * long: a decimal's digits with no point, a double's bits, 0 or 1, days since 1970, or microseconds
 * since 1970 or midnight. A decimal of over 18 digits has a second long, for its high 64 bits.
 */
public final class ColumnVector {
  public static final int MOST_LONG_DIGITS = 18;
  public static final long MICROS = 1_000_000;

  /** With this much room after its text, a vector can be read a word at a time. */
  public static final int SLACK = 16;

  private static final long[] NO_LONGS = {};
  private static final int[] NO_OFFSETS = {};
  private static final byte[] NO_BYTES = {};

  private final ColumnType type;
  private final long[] longs;
  private final long[] highs;
  private final int[] offsets;
  private final long[] nulls;
  private byte[] bytes;
  private int size;

  public ColumnVector(ColumnType type, int capacity) {
    this(type, capacity, 0);
  }

  /** {@code room} is how many bytes of text to expect. */
  public ColumnVector(ColumnType type, int capacity, int room) {
    boolean variable = holdsBytes(type);
    this.type = type;
    longs = variable ? NO_LONGS : new long[capacity];
    highs = type.precision() > MOST_LONG_DIGITS ? new long[capacity] : NO_LONGS;
    offsets = variable ? new int[capacity + 1] : NO_OFFSETS;
    bytes = variable && room > 0 ? new byte[room] : NO_BYTES;
    nulls = new long[(capacity + 63) >>> 6];
  }

  /** So many of one value. */
  public static ColumnVector repeated(ColumnType type, @Nullable Object value, int count) {
    if (value == null) {
      ColumnVector none = new ColumnVector(type, count);
      Arrays.fill(none.nulls, -1);
      none.size = count;
      return none;
    }
    ColumnVector one = new ColumnVector(type, 1);
    one.add(value);
    return one.select(new int[count], count);
  }

  public static boolean holdsBytes(ColumnType type) {
    Family family = type.family();
    return family == Family.TEXT || family == Family.JSON || family == Family.BINARY;
  }

  public ColumnType type() {
    return type;
  }

  public int size() {
    return size;
  }

  public void addNull() {
    nulls[size >>> 6] |= 1L << size;
    if (offsets.length > 0) {
      offsets[size + 1] = offsets[size];
    }
    size++;
  }

  public void addLong(long value) {
    if (highs.length > 0) {
      highs[size] = value >> 63;
    }
    longs[size++] = value;
  }

  public void addBytes(byte[] source, int from, int until) {
    int start = reserve(until - from);
    System.arraycopy(source, from, bytes, start, until - from);
  }

  /** Adds a value of this length, and returns where in {@link #bytes} to put it. */
  public int reserve(int length) {
    int start = offsets[size];
    if (start + length > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(start + length, 2 * bytes.length + 64));
    }
    offsets[++size] = start + length;
    return start;
  }

  /** Takes values that were written straight into {@link #longs} as added. */
  public void filled(int count) {
    size = count;
  }

  /** Makes NULL a value that was written straight into {@link #longs}. */
  public void setNull(int row) {
    nulls[row >>> 6] |= 1L << row;
    longs[row] = 0;
  }

  /** Adds a value of the class that its {@link Family} names. */
  public void add(@Nullable Object value) {
    if (value == null) {
      addNull();
      return;
    }
    switch (type.family()) {
      case TEXT, JSON -> addBytes(utf8((String) value));
      case BINARY -> addBytes((byte[]) value);
      case INTEGER -> addLong((Long) value);
      case DECIMAL -> addDecimal(((BigDecimal) value).setScale(type.scale()));
      case DOUBLE -> addLong(Double.doubleToRawLongBits((Double) value));
      case BOOLEAN -> addLong((Boolean) value ? 1 : 0);
      case DATE -> addLong(((LocalDate) value).toEpochDay());
      case TIME -> addLong(((LocalTime) value).toNanoOfDay() / 1000);
      case TIMESTAMP -> addLong(micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC)));
      case TIMESTAMPTZ -> addLong(micros((Instant) value));
    }
  }

  private void addBytes(byte[] value) {
    addBytes(value, 0, value.length);
  }

  private static byte[] utf8(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    if (hasQuestionMark(encoded) && !new String(encoded, UTF_8).equals(text)) {
      throw new BadValue(
          BadValue.shown(new String(encoded, UTF_8))
              + " holds half of a character, as when a text is cut in the middle of an emoji");
    }
    return encoded;
  }

  /** Encoding turns half of a surrogate pair into one. */
  private static boolean hasQuestionMark(byte[] encoded) {
    for (byte each : encoded) {
      if (each == '?') {
        return true;
      }
    }
    return false;
  }

  private void addDecimal(BigDecimal number) {
    if (number.precision() > type.precision()) {
      throw new BadValue(BadValue.shown(number) + " is too large for " + type);
    } else if (number.precision() <= MOST_LONG_DIGITS) {
      addLong(number.scaleByPowerOfTen(number.scale()).longValue());
    } else {
      BigInteger digits = number.unscaledValue();
      highs[size] = digits.shiftRight(Long.SIZE).longValue();
      longs[size++] = digits.longValue();
    }
  }

  private static long micros(Instant instant) {
    try {
      return Math.addExact(
          Math.multiplyExact(instant.getEpochSecond(), MICROS), instant.getNano() / 1000);
    } catch (ArithmeticException beyond) {
      throw new BadValue(BadValue.shown(instant) + " is too far from today for a timestamp");
    }
  }

  public boolean isNull(int row) {
    return (nulls[row >>> 6] & (1L << row)) != 0;
  }

  public boolean hasNulls() {
    for (long word : nulls) {
      if (word != 0) {
        return true;
      }
    }
    return false;
  }

  public long getLong(int row) {
    return longs[row];
  }

  public double getDouble(int row) {
    return Double.longBitsToDouble(longs[row]);
  }

  /** Whether {@link #getLong} is the whole value, as it is for all but very large decimals. */
  public boolean fitsLong(int row) {
    return highs.length == 0 || highs[row] == longs[row] >> 63;
  }

  public int start(int row) {
    return offsets[row];
  }

  public int end(int row) {
    return offsets[row + 1];
  }

  public byte[] bytes() {
    return bytes;
  }

  public long[] longs() {
    return longs;
  }

  /** Empty unless the type is a decimal of over 18 digits. */
  public long[] highs() {
    return highs;
  }

  /** A bit for each row, set where it is NULL. */
  public long[] nulls() {
    return nulls;
  }

  int[] offsets() {
    return offsets;
  }

  void setBytes(byte[] read) {
    bytes = read;
  }

  /** A value as a {@link dev.ladle.data.Row} holds it. */
  public @Nullable Object get(int row) {
    if (isNull(row)) {
      return null;
    }
    return switch (type.family()) {
      case TEXT, JSON -> new String(bytes, start(row), end(row) - start(row), UTF_8);
      case BINARY -> Arrays.copyOfRange(bytes, start(row), end(row));
      case INTEGER -> (Object) longs[row];
      case DECIMAL -> decimal(row);
      case DOUBLE -> (Object) getDouble(row);
      case BOOLEAN -> (Object) (longs[row] != 0);
      case DATE -> LocalDate.ofEpochDay(longs[row]);
      case TIME -> LocalTime.ofNanoOfDay(longs[row] * 1000);
      case TIMESTAMP -> LocalDateTime.ofEpochSecond(seconds(row), nanos(row), ZoneOffset.UTC);
      case TIMESTAMPTZ -> Instant.ofEpochSecond(seconds(row), nanos(row));
    };
  }

  private long seconds(int row) {
    return Math.floorDiv(longs[row], MICROS);
  }

  private int nanos(int row) {
    return (int) Math.floorMod(longs[row], MICROS) * 1000;
  }

  private BigDecimal decimal(int row) {
    return fitsLong(row)
        ? BigDecimal.valueOf(longs[row], type.scale())
        : new BigDecimal(
            new BigInteger(ByteBuffer.allocate(16).putLong(highs[row]).putLong(longs[row]).array()),
            type.scale());
  }

  /** The values at the first {@code count} of these places. */
  public ColumnVector select(int[] rows, int count) {
    ColumnVector chosen = new ColumnVector(type, count);
    if (offsets.length > 0) {
      selectBytes(rows, count, chosen);
    } else {
      select(longs, rows, chosen.longs);
      select(highs, rows, chosen.highs);
    }
    if (hasNulls()) {
      selectNulls(rows, count, chosen.nulls);
    }
    chosen.size = count;
    return chosen;
  }

  private static void select(long[] values, int[] rows, long[] chosen) {
    for (int at = 0; at < chosen.length; at++) {
      chosen[at] = values[rows[at]];
    }
  }

  private void selectNulls(int[] rows, int count, long[] chosen) {
    for (int at = 0; at < count; at++) {
      chosen[at >>> 6] |= (nulls[rows[at] >>> 6] >>> rows[at] & 1) << at;
    }
  }

  private void selectBytes(int[] rows, int count, ColumnVector chosen) {
    int[] ends = chosen.offsets;
    for (int at = 0; at < count; at++) {
      ends[at + 1] = ends[at] + end(rows[at]) - start(rows[at]);
    }
    chosen.bytes = new byte[ends[count] + SLACK];
    for (int at = 0; at < count; at++) {
      System.arraycopy(bytes, start(rows[at]), chosen.bytes, ends[at], ends[at + 1] - ends[at]);
    }
  }

  /** Its values as another type, or a {@link BadValue} if that would change one. */
  public ColumnVector as(ColumnType other) {
    if (other.equals(type)) {
      return this;
    }
    ColumnVector converted = new ColumnVector(other, size);
    for (int row = 0; row < size; row++) {
      converted.add(Values.convert(get(row), other));
    }
    return converted;
  }

  void addAll(ColumnVector other) {
    for (int row = 0; row < other.size; row++) {
      add(other, row);
    }
  }

  /** Adds a value of another vector of the same type. */
  public void add(ColumnVector other, int row) {
    if (other.isNull(row)) {
      addNull();
    } else if (offsets.length > 0) {
      addBytes(other.bytes, other.start(row), other.end(row));
    } else {
      if (highs.length > 0) {
        highs[size] = other.highs[row];
      }
      longs[size++] = other.longs[row];
    }
  }

  /** Roughly the bytes of one value. */
  public int weight(int row) {
    return offsets.length > 0 ? 4 + end(row) - start(row) : 8;
  }

  /** Roughly the bytes of heap that it holds. */
  public long weight() {
    return 96L + bytes.length + 4L * offsets.length + 8L * (longs.length + highs.length);
  }
}
