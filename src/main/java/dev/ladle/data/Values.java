package dev.ladle.data;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a value is written as text, the same in every file, log line and variable. */
public final class Values {
  /** How DuckDB's infinite dates and timestamps arrive. */
  private static final Map<Object, String> INFINITIES =
      Map.of(
          LocalDate.ofEpochDay(Integer.MAX_VALUE), "infinity",
          LocalDate.ofEpochDay(-Integer.MAX_VALUE), "-infinity",
          LocalDate.EPOCH.atStartOfDay().plus(Long.MAX_VALUE, ChronoUnit.MICROS), "infinity",
          LocalDate.EPOCH.atStartOfDay().minus(Long.MAX_VALUE, ChronoUnit.MICROS), "-infinity");

  private Values() {}

  /** Decimals at their scale, ISO dates and times, instants in UTC, binary as Base64. */
  public static String text(Object value) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof Double number) {
      return text(number.doubleValue());
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (value instanceof LocalDateTime timestamp) {
      return INFINITIES.getOrDefault(
          timestamp, DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(timestamp));
    } else if (value instanceof LocalDate date) {
      return INFINITIES.getOrDefault(date, date.toString());
    } else if (value instanceof Instant instant) {
      LocalDateTime utc = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
      return INFINITIES.getOrDefault(utc, text(utc) + "Z");
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    }
    return value.toString();
  }

  /** The shortest digits that read back as the same double, laid out as DuckDB does. */
  private static String text(double number) {
    if (!Double.isFinite(number)) {
      return Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
    }
    if (number == 0) {
      return Double.toString(number);
    }
    if (Math.abs(number) >= 1e-3 && Math.abs(number) < 1e7) {
      return NumberOutput.toString(number, true);
    }
    BigDecimal digits = decimal(number);
    int exponent = digits.precision() - digits.scale() - 1;
    if (exponent >= -4 && exponent < 16) {
      return digits.setScale(Math.max(1, digits.scale())).toPlainString();
    }
    return digits.movePointLeft(exponent).stripTrailingZeros().toPlainString()
        + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  /** The shortest decimal that reads back as this finite double. */
  public static BigDecimal decimal(double number) {
    return new BigDecimal(NumberOutput.toString(number, true)).stripTrailingZeros();
  }

  /** A value as one of another type, or a {@link BadValue} if that would change it. */
  public static @Nullable Object convert(@Nullable Object value, ColumnType type) {
    return value == null ? null : CellParser.of(type).parse(text(value));
  }

  /** Text that a spreadsheet would run as a formula, marked so that it stays text. */
  public static String forSpreadsheet(String text) {
    String start = text.stripLeading();
    boolean formula = !start.isEmpty() && "=+-@＝＋－＠".indexOf(start.charAt(0)) >= 0;
    return formula || text.startsWith("\t") || text.startsWith("\r") ? "'" + text : text;
  }
}
