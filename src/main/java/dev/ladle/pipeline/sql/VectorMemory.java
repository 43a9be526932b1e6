package dev.ladle.pipeline.sql;

import dev.ladle.data.ColumnType;
import dev.ladle.data.batch.ColumnVector;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import org.duckdb.DuckDBBindings;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Copies whole vectors to and from DuckDB's memory. The driver's own getters and setters take a
 * lock or make an object for each cell, which costs more than parsing it. So this reaches the
 * buffers that the driver keeps private, whose layout is that of DuckDB's C API. {@code
 * DuckDbContractTest} fails if an upgrade changes either.
 */
final class VectorMemory {
  /** A string is its length, and then its bytes if they are this few, or else a pointer. */
  private static final int MOST_INLINED = 12;

  private static final int STRING_SIZE = 16;

  private static final Field READ_DATA = field(DuckDBReadableVector.class, "data");
  private static final Field READ_VALIDITY = field(DuckDBReadableVector.class, "validity");
  private static final Field WRITE_DATA = field(DuckDBWritableVector.class, "data");
  private static final Field WRITE_VALIDITY = field(DuckDBWritableVector.class, "validity");
  private static final Field WRITE_HANDLE = field(DuckDBWritableVector.class, "vectorRef");
  private static final Method GET_STRING = binding("duckdb_vector_get_string");
  private static final Method ASSIGN_STRINGS = binding("duckdb_vector_assign_string_elements");

  private final ColumnType type;
  private final ByteBuffer data;
  private final @Nullable ByteBuffer validity;

  /** A vector that DuckDB has filled with values of this type. */
  VectorMemory(DuckDBReadableVector vector, ColumnType type) {
    this.type = type;
    try {
      data = (ByteBuffer) READ_DATA.get(vector);
      validity = (ByteBuffer) READ_VALIDITY.get(vector);
    } catch (ReflectiveOperationException changed) {
      throw unfit(changed);
    }
  }

  private static Field field(Class<?> owner, String name) {
    try {
      return opened(owner.getDeclaredField(name));
    } catch (NoSuchFieldException changed) {
      throw unfit(changed);
    }
  }

  private static Method binding(String name) {
    for (Method method : DuckDBBindings.class.getDeclaredMethods()) {
      if (method.getName().equals(name)) {
        return opened(method);
      }
    }
    throw unfit(new NoSuchMethodException(name));
  }

  private static <T extends AccessibleObject> T opened(T member) {
    member.setAccessible(true);
    return member;
  }

  private static IllegalStateException unfit(ReflectiveOperationException cause) {
    return new IllegalStateException("DuckDB's driver refused a vector", cause);
  }

  /** The bytes that DuckDB gives a value that is not text. */
  private static int width(ColumnType type) {
    int digits = type.precision();
    return switch (type.family()) {
      case BOOLEAN -> 1;
      case DATE -> 4;
      case DECIMAL -> digits <= 4 ? 2 : digits <= 9 ? 4 : digits <= 18 ? 8 : 16;
      default -> 8;
    };
  }

  private boolean isNull(int row) {
    return validity != null && (validity.get(row >>> 3) & (1 << (row & 7))) == 0;
  }

  /** Adds each row's bytes of text to its weight. */
  void weigh(long[] weights) {
    for (int row = 0; row < weights.length && ColumnVector.holdsBytes(type); row++) {
      weights[row] += isNull(row) ? 0 : data.getInt(row * STRING_SIZE);
    }
  }

  ColumnVector read(int from, int until) {
    if (ColumnVector.holdsBytes(type)) {
      return readStrings(from, until);
    }
    int count = until - from;
    ColumnVector vector = new ColumnVector(type, count);
    long[] values = vector.longs();
    int width = width(type);
    if (width == 8) {
      data.asLongBuffer().get(from, values);
    }
    for (int row = 0; row < count && width != 8; row++) {
      int at = (from + row) * width;
      values[row] =
          width == 4
              ? data.getInt(at)
              : width == 1 ? data.get(at) : width == 2 ? data.getShort(at) : data.getLong(at);
      if (width == 16) {
        vector.highs()[row] = data.getLong(at + 8);
      }
    }
    for (int row = 0; row < count && validity != null; row++) {
      if (isNull(from + row)) {
        vector.nulls()[row >>> 6] |= 1L << row;
        values[row] = 0;
      }
    }
    vector.filled(count);
    return vector;
  }

  private ColumnVector readStrings(int from, int until) {
    byte[] heads = new byte[(until - from) * STRING_SIZE];
    data.get(from * STRING_SIZE, heads);
    int room = 0;
    for (int row = from; row < until; row++) {
      room += isNull(row) ? 0 : data.getInt(row * STRING_SIZE);
    }
    ColumnVector vector = new ColumnVector(type, until - from, room);
    for (int row = from; row < until; row++) {
      int length = data.getInt(row * STRING_SIZE);
      if (isNull(row)) {
        vector.addNull();
      } else if (length <= MOST_INLINED) {
        int start = (row - from) * STRING_SIZE + Integer.BYTES;
        vector.addBytes(heads, start, start + length);
      } else {
        vector.addBytes(longString(row), 0, length);
      }
    }
    return vector;
  }

  private byte[] longString(long row) {
    try {
      return (byte[]) GET_STRING.invoke(null, data, row);
    } catch (ReflectiveOperationException changed) {
      throw unfit(changed);
    }
  }

  static void write(ColumnVector source, DuckDBWritableVector target) {
    try {
      ByteBuffer data = (ByteBuffer) WRITE_DATA.get(target);
      if (!ColumnVector.holdsBytes(source.type())) {
        writeNumbers(source, data);
      } else if (!writeInlined(source, data)) {
        long[] lengths = new long[source.size()];
        for (int row = 0; row < lengths.length; row++) {
          lengths[row] = source.isNull(row) ? -1 : source.end(row) - source.start(row);
        }
        ASSIGN_STRINGS.invoke(
            null,
            WRITE_HANDLE.get(target),
            0L,
            source.bytes(),
            lengths,
            source.start(lengths.length));
      }
      ByteBuffer validity = (ByteBuffer) WRITE_VALIDITY.get(target);
      for (int word = 0; word * Long.SIZE < source.size(); word++) {
        validity.putLong(word * Long.BYTES, ~source.nulls()[word]);
      }
    } catch (ReflectiveOperationException changed) {
      throw unfit(changed);
    }
  }

  private static void writeNumbers(ColumnVector source, ByteBuffer data) {
    long[] values = source.longs();
    int width = width(source.type());
    if (width == 8) {
      data.asLongBuffer().put(values, 0, source.size());
      return;
    }
    for (int row = 0; row < source.size(); row++) {
      if (width == 4) {
        data.putInt(row * 4, (int) values[row]);
      } else if (width == 1) {
        data.put(row, (byte) values[row]);
      } else if (width == 2) {
        data.putShort(row * 2, (short) values[row]);
      } else {
        data.putLong(row * 16, values[row]).putLong(row * 16 + 8, source.highs()[row]);
      }
    }
  }

  /** Returns false, having written nothing, if some string is too long. */
  private static boolean writeInlined(ColumnVector source, ByteBuffer data) {
    byte[] heads = new byte[source.size() * STRING_SIZE];
    for (int row = 0; row < source.size(); row++) {
      int length = source.end(row) - source.start(row);
      if (length > MOST_INLINED) {
        return false;
      }
      // The driver has natives only for little-endian machines.
      heads[row * STRING_SIZE] = (byte) length;
      System.arraycopy(
          source.bytes(), source.start(row), heads, row * STRING_SIZE + Integer.BYTES, length);
    }
    data.put(0, heads);
    return true;
  }
}
