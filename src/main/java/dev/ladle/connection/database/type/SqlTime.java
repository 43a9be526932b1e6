package dev.ladle.connection.database.type;

import dev.ladle.data.ColumnType;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Dates and times as SQL writes them: {@code 2024-03-10 02:30:00.5}. Fast enough for every cell.
 */
public final class SqlTime {
  private SqlTime() {}

  /** The text of a date, time or timestamp; an instant is in UTC and ends in Z. */
  public static String text(Object value) {
    if (value instanceof Instant instant) {
      return text(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "Z";
    } else if (value instanceof LocalDateTime timestamp) {
      return timestamp.toLocalDate() + " " + text(timestamp.toLocalTime());
    } else if (value instanceof LocalTime time && time.getSecond() == 0 && time.getNano() == 0) {
      return time + ":00";
    }
    return value.toString();
  }

  public static boolean isTemporal(Object value) {
    return value instanceof java.time.temporal.Temporal;
  }

  /** Reads what {@link #text} writes, also with a T; null for any other text. */
  public static @Nullable Object parse(String text, ColumnType.Family family) {
    try {
      return switch (family) {
        case DATE -> text.length() == 10 ? date(text) : null;
        case TIME -> time(text, 0, text.length());
        case TIMESTAMP -> timestamp(text, text.length());
        case TIMESTAMPTZ ->
            text.endsWith("Z")
                ? timestamp(text, text.length() - 1).toInstant(ZoneOffset.UTC)
                : null;
        default -> null;
      };
    } catch (DateTimeException | IndexOutOfBoundsException other) {
      return null;
    }
  }

  private static LocalDateTime timestamp(String text, int end) {
    require(text.charAt(10) == ' ' || text.charAt(10) == 'T');
    return date(text).atTime(time(text, 11, end));
  }

  private static LocalDate date(String text) {
    require(text.charAt(4) == '-' && text.charAt(7) == '-');
    return LocalDate.of(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10));
  }

  private static LocalTime time(String text, int at, int end) {
    require(text.charAt(at + 2) == ':' && text.charAt(at + 5) == ':');
    int nanos = 0;
    if (end != at + 8) {
      require(text.charAt(at + 8) == '.' && end > at + 9 && end <= at + 15);
      nanos = digits(text, at + 9, end);
      for (int places = end - at - 9; places < 9; places++) {
        nanos *= 10;
      }
    }
    return LocalTime.of(
        digits(text, at, at + 2),
        digits(text, at + 3, at + 5),
        digits(text, at + 6, at + 8),
        nanos);
  }

  private static int digits(String text, int from, int to) {
    int number = 0;
    for (int at = from; at < to; at++) {
      int digit = text.charAt(at) - '0';
      require(digit >= 0 && digit <= 9);
      number = number * 10 + digit;
    }
    return number;
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new DateTimeException("another spelling");
    }
  }
}
