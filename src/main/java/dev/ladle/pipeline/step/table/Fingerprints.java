package dev.ladle.pipeline.step.table;

import dev.ladle.core.Digest;
import dev.ladle.core.Failure;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.data.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A bag of rows, each known by 64 bits of a hash of its values. Equal rows count separately. */
final class Fingerprints {
  static final int MOST = 2_000_000;

  private final long[] earlier;

  /** At the first place of each value: how many of it were taken. */
  private final int[] taken;

  private final LongStream.Builder added = LongStream.builder();
  private int takenCount;
  private int addedCount;

  /** From what {@link #stored} gave. */
  Fingerprints(String stored) {
    java.nio.LongBuffer prints = ByteBuffer.wrap(Base64.getDecoder().decode(stored)).asLongBuffer();
    earlier = new long[prints.remaining()];
    prints.get(earlier);
    taken = new int[earlier.length];
  }

  /** It stays the same when a column's scale or place changes, or an empty column is added. */
  static long of(Row row, Columns columns) {
    long sum = 0;
    for (int index = 0; index < columns.size(); index++) {
      Object value = row.get(index);
      if (value != null) {
        String text = Values.text(value);
        if (value instanceof Number && text.indexOf('.') > 0) {
          text = new BigDecimal(text).stripTrailingZeros().toPlainString();
        }
        sum +=
            Long.parseUnsignedLong(Digest.of(columns.get(index).name() + "\n" + text), 0, 16, 16);
      }
    }
    return sum;
  }

  /** Whether an earlier run had this row, and it has not been met since. */
  boolean take(long print) {
    int low = 0;
    for (int high = earlier.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (earlier[middle] < print) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    if (low == earlier.length
        || low + taken[low] == earlier.length
        || earlier[low + taken[low]] != print) {
      return false;
    }
    taken[low]++;
    takenCount++;
    return true;
  }

  void add(long print) {
    if (takenCount + ++addedCount > MOST) {
      throw new Failure(
          String.format(
              Locale.ROOT,
              "more than %,d rows share the greatest value of the incremental column, or have none;"
                  + " choose a finer column, such as an id",
              MOST));
    }
    added.add(print);
  }

  /**
   * Rows that are gone are remembered while there is room, in case their table is being reloaded.
   */
  String stored() {
    LongStream kept =
        earlier.length + addedCount <= MOST
            ? LongStream.of(earlier)
            : IntStream.range(0, earlier.length)
                .boxed()
                .flatMapToLong(
                    place -> LongStream.generate(() -> earlier[place]).limit(taken[place]));
    long[] all = LongStream.concat(kept, added.build()).sorted().toArray();
    ByteBuffer bytes = ByteBuffer.allocate(all.length * Long.BYTES);
    bytes.asLongBuffer().put(all);
    return Base64.getEncoder().encodeToString(bytes.array());
  }
}
