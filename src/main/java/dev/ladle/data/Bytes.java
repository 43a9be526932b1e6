package dev.ladle.data;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches bytes eight at a time. */
public final class Bytes {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = ONES << 7;

  private Bytes() {}

  /** The first place of a line break or of either byte; else {@code until}. */
  public static int findOrLineEnd(byte[] bytes, int from, int until, byte one, byte other) {
    int at = from;
    for (; at + Long.BYTES <= until; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      long found = match(word, one) | match(word, other) | match(word, '\n') | match(word, '\r');
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (at < until && bytes[at] != one && bytes[at] != other && !isLineEnd(bytes[at])) {
      at++;
    }
    return at;
  }

  /** The first place of a byte; else {@code until}. */
  public static int find(byte[] bytes, int from, int until, byte wanted) {
    int at = from;
    for (; at + Long.BYTES <= until; at += Long.BYTES) {
      long found = match((long) WORDS.get(bytes, at), wanted);
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (at < until && bytes[at] != wanted) {
      at++;
    }
    return at;
  }

  /** The first place of a byte that is not ASCII; else {@code until}. */
  public static int findBeyondAscii(byte[] bytes, int from, int until) {
    int at = from;
    for (; at + Long.BYTES <= until; at += Long.BYTES) {
      long found = (long) WORDS.get(bytes, at) & HIGH_BITS;
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (at < until && bytes[at] >= 0) {
      at++;
    }
    return at;
  }

  public static boolean isLineEnd(byte b) {
    return b == '\n' || b == '\r';
  }

  /** The lowest bit that it sets is in the first of the word's bytes that equals the wanted one. */
  private static long match(long word, int wanted) {
    long zeroed = word ^ ((wanted & 0xFF) * ONES);
    return (zeroed - ONES) & ~zeroed & HIGH_BITS;
  }
}
