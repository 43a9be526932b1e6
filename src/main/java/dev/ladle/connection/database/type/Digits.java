package dev.ladle.connection.database.type;

import dev.ladle.data.ColumnType;
import dev.ladle.data.batch.ColumnVector;
import java.util.stream.LongStream;

/** Exact numbers as their digits in a long, and how many of those follow the point. */
public final class Digits {
  /** Every number of so many digits has a double of its own. */
  static final int SURE_IN_DOUBLE = 15;

  /** What is returned in place of digits where a long would not do. */
  public static final long NONE = Long.MIN_VALUE;

  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(ColumnVector.MOST_LONG_DIGITS + 1).toArray();

  private Digits() {}

  public static long power(int exponent) {
    return POWERS[exponent];
  }

  /** Whether there are at most so many digits. */
  static boolean within(long digits, int count) {
    return count >= POWERS.length || (-POWERS[count] < digits && digits < POWERS[count]);
  }

  public static int count(long digits) {
    int count = 1;
    while (!within(digits, count)) {
      count++;
    }
    return count;
  }

  /** The digits of a number that a database has printed, without its point. */
  public static long read(byte[] text, int from, int until) {
    boolean negative = text[from] == '-';
    long digits = 0;
    for (int at = negative ? from + 1 : from; at < until; at++) {
      if (text[at] != '.') {
        if (digits >= POWERS[POWERS.length - 2] || text[at] < '0' || text[at] > '9') {
          return NONE;
        }
        digits = digits * 10 + (text[at] - '0');
      }
    }
    return negative ? -digits : digits;
  }

  /** The same number with {@code more} further digits after the point, or fewer if they are 0. */
  public static long shift(long digits, int more) {
    if (more == 0 || digits == 0) {
      return digits;
    } else if (Math.abs(more) >= POWERS.length) {
      return NONE;
    } else if (more < 0) {
      return digits % POWERS[-more] == 0 && digits != NONE ? digits / POWERS[-more] : NONE;
    }
    return within(digits, POWERS.length - 1 - more) ? digits * POWERS[more] : NONE;
  }

  /** Adds the number to a vector of integers or decimals, if a long holds it there unchanged. */
  public static boolean addExact(long digits, int scale, ColumnVector into) {
    ColumnType type = into.type();
    long shifted = shift(digits, type.scale() - scale);
    boolean fits = shifted != NONE && (type.precision() == 0 || within(shifted, type.precision()));
    if (fits) {
      into.addLong(shifted);
    }
    return fits;
  }

  public static boolean isSureInDouble(long digits, int scale) {
    return within(digits, SURE_IN_DOUBLE) && scale < POWERS.length;
  }

  /** The nearest double, provided that {@link #isSureInDouble}: both operands are then exact. */
  public static double toDouble(long digits, int scale) {
    return digits / (double) POWERS[scale];
  }

  public static boolean addDouble(long digits, int scale, ColumnVector into) {
    boolean sure = isSureInDouble(digits, scale);
    if (sure) {
      into.addLong(Double.doubleToRawLongBits(toDouble(digits, scale)));
    }
    return sure;
  }

  /** The digits after the point with which a double is written, if it is short; else -1. */
  public static int scaleOf(double number) {
    for (int scale = 0; scale < SURE_IN_DOUBLE; scale++) {
      long digits = of(number, scale);
      if (isSureInDouble(digits, scale) && toDouble(digits, scale) == number) {
        return scale;
      }
    }
    return -1;
  }

  public static long of(double number, int scale) {
    return Math.round(number * POWERS[scale]);
  }
}
