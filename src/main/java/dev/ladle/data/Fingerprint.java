package dev.ladle.data;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;

/**
 * 64 bits that stand for a value. Marks store them, so they may never change. A number or a time
 * has the same bits in every type, text included, since SQLite's types follow the rows at hand.
 */
public final class Fingerprint {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;
  private static final int MOST_SPELT = 40;

  private Fingerprint() {}

  public static long of(Object value) {
    if (value instanceof Long number) {
      return mix(number);
    } else if (value instanceof String text) {
      Object typed = typed(text);
      return typed instanceof String ? ofText(text) : of(typed);
    } else if (value instanceof LocalDateTime time) {
      return join(time.toEpochSecond(ZoneOffset.UTC), time.get(ChronoField.NANO_OF_SECOND));
    } else if (value instanceof Instant time) {
      return join(time.getEpochSecond(), time.getNano());
    } else if (value instanceof LocalDate day) {
      return of(day.atStartOfDay());
    } else if (value instanceof BigDecimal number) {
      return ofDecimal(number.stripTrailingZeros());
    } else if (value instanceof Double number && Double.isFinite(number)) {
      return ofDecimal(Values.decimal(number));
    } else if (value instanceof Boolean truth) {
      return mix(truth ? 1 : 0);
    }
    return ofText(Values.text(value));
  }

  private static long ofDecimal(BigDecimal stripped) {
    if (stripped.scale() <= 0 && stripped.precision() - stripped.scale() <= 19) {
      java.math.BigInteger whole = stripped.toBigInteger();
      if (whole.bitLength() < Long.SIZE) {
        return mix(whole.longValue());
      }
    }
    return stripped.precision() <= 18
        ? join(stripped.unscaledValue().longValue(), ~stripped.scale())
        : ofText(stripped.toString());
  }

  /** The number or time that text spells in the plainest way, or else the text. */
  public static Object typed(String text) {
    int length = text.length();
    int first = length > 1 && text.charAt(0) == '-' ? 1 : 0;
    if (length == 0 || length > MOST_SPELT || !isDigit(text, first)) {
      return text;
    } else if (length >= 10 && text.charAt(4) == '-' && text.charAt(7) == '-') {
      return time(text);
    }
    int point = skipDigits(text, first);
    boolean plain =
        (text.charAt(first) != '0' || point == first + 1)
            && (point == length
                || (text.charAt(point) == '.'
                    && point + 1 < length
                    && skipDigits(text, point + 1) == length));
    if (!plain) {
      return text;
    }
    return point == length && length <= 18 ? (Object) Long.parseLong(text) : new BigDecimal(text);
  }

  /** A date, then perhaps a time after a space or a T, then perhaps a Z. */
  private static Object time(String text) {
    int end = text.endsWith("Z") ? text.length() - 1 : text.length();
    if (skipDigits(text, 0) != 4 || skipDigits(text, 5) != 7 || skipDigits(text, 8) != 10) {
      return text;
    }
    try {
      LocalDate day = LocalDate.of(number(text, 0, 4), number(text, 5, 7), number(text, 8, 10));
      if (text.length() == 10) {
        return day;
      }
      boolean clock =
          end >= 19
              && (text.charAt(10) == ' ' || text.charAt(10) == 'T')
              && skipDigits(text, 11) == 13
              && skipDigits(text, 14) == 16
              && skipDigits(text, 17) == 19
              && (end == 19
                  || (text.charAt(19) == '.'
                      && end > 20
                      && end <= 29
                      && skipDigits(text, 20) == end));
      if (!clock) {
        return text;
      }
      int nanos = end == 19 ? 0 : number(text, 20, end);
      for (int place = end; place < 29; place++) {
        nanos *= 10;
      }
      return day.atTime(number(text, 11, 13), number(text, 14, 16), number(text, 17, 19), nanos);
    } catch (DateTimeException impossible) {
      return text;
    }
  }

  private static int number(String text, int from, int to) {
    return Integer.parseInt(text, from, to, 10);
  }

  private static boolean isDigit(String text, int at) {
    return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
  }

  private static int skipDigits(String text, int from) {
    int at = from;
    while (isDigit(text, at)) {
      at++;
    }
    return at;
  }

  private static long ofText(String text) {
    long hash = ~text.length();
    long word = 0;
    for (int at = 0; at < text.length(); at++) {
      word = word << 16 | text.charAt(at);
      if (at % 4 == 3) {
        hash = join(hash, word);
      }
    }
    return join(hash, word);
  }

  /** The bits of a pair, in which order counts. */
  public static long join(long first, long second) {
    return mix(mix(first) + second * GOLDEN);
  }

  /** The last step of SplitMix64: each bit of the input reaches each bit of the output. */
  private static long mix(long value) {
    long bits = value + GOLDEN;
    bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return bits ^ (bits >>> 31);
  }
}
