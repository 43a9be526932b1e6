package dev.ladle.data.codec;

import dev.ladle.data.Bytes;
import dev.ladle.data.DecimalMark;
import dev.ladle.data.batch.ColumnVector;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes apart a number of ASCII digits, with at most a minus, groups of three, a fraction and an
 * exponent. It holds the parts of the last one that it took.
 */
final class NumberScanner {
  static final long[] POWERS = LongStream.iterate(1, power -> power * 10).limit(19).toArray();

  boolean negative;

  /** All the digits as one number, if {@link #fitsLong}. */
  long digits;

  int count;

  /** The digits after the decimal mark, or after the mark that {@link #ambiguous} leaves open. */
  int scale;

  /** The decimal mark that the number proves, or if it is ambiguous the mark that it holds. */
  @Nullable DecimalMark mark;

  /** Whether it is such as 1,500, and so a number with either mark. */
  boolean ambiguous;

  boolean grouped;
  boolean exponent;
  boolean leadingZero;

  /** Returns false for any other spelling. */
  boolean scan(byte[] bytes, int from, int until) {
    int at = from;
    negative = at < until && bytes[at] == '-';
    at += negative ? 1 : 0;
    int first = at;
    digits = 0;
    at = digitsFrom(bytes, at, until);
    count = at - first;
    scale = 0;
    mark = null;
    ambiguous = false;
    grouped = false;
    exponent = false;
    leadingZero = count > 1 && bytes[first] == '0';
    return count > 0 && (at == until || rest(bytes, at, until, count <= 3 && bytes[first] != '0'));
  }

  private int digitsFrom(byte[] bytes, int from, int until) {
    if (from + Long.BYTES <= bytes.length) {
      // A loop over so few digits would mostly mispredict its end.
      long word = Bytes.word(bytes, from);
      int length = Math.min(until - from, Bytes.leadingDigits(word));
      if (length > 0 && length < Long.BYTES) {
        digits = digits * POWERS[length] + Bytes.digits(word, length);
        return from + length;
      }
    }
    long number = digits;
    int at = from;
    for (; at < until; at++) {
      int digit = bytes[at] - '0';
      if (digit < 0 || digit > 9) {
        break;
      }
      number = number * 10 + digit;
    }
    digits = number;
    return at;
  }

  private boolean rest(byte[] bytes, int from, int until, boolean mayGroup) {
    int at = from;
    while (at < until && (bytes[at] == '.' || bytes[at] == ',')) {
      DecimalMark met = bytes[at] == '.' ? DecimalMark.POINT : DecimalMark.COMMA;
      int start = at + 1;
      at = digitsFrom(bytes, start, until);
      int length = at - start;
      count += length;
      if (length == 0) {
        return false;
      } else if (mark == null) {
        mark = met;
        scale = length;
        ambiguous = mayGroup && length == 3;
      } else if (ambiguous || (grouped && scale == 0)) {
        mark = ambiguous ? mark.other() : mark;
        ambiguous = false;
        grouped = true;
        scale = met == mark ? length : 0;
        if (met != mark && length != 3) {
          return false;
        }
      } else {
        return false;
      }
    }
    return at == until || (!ambiguous && !grouped && exponent(bytes, at, until));
  }

  private boolean exponent(byte[] bytes, int from, int until) {
    int at = from + 1;
    at += at < until && (bytes[at] == '-' || bytes[at] == '+') ? 1 : 0;
    exponent = (bytes[from] | 0x20) == 'e' && at < until && until - at <= 3;
    for (; at < until; at++) {
      exponent &= bytes[at] >= '0' && bytes[at] <= '9';
    }
    return exponent;
  }

  boolean fitsLong() {
    return count <= ColumnVector.MOST_LONG_DIGITS && !exponent;
  }
}
