package dev.ladle.data;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers as people write them. */
public final class Numbers {
  /** A text as a number with each decimal mark; null where it is none. */
  public record Readings(@Nullable BigDecimal withPoint, @Nullable BigDecimal withComma) {
    public boolean isAmbiguous() {
      return withPoint != null && withComma != null && withPoint.compareTo(withComma) != 0;
    }

    /** The only mark with which it is a number, if there is just one. */
    public @Nullable DecimalMark proven() {
      return (withPoint == null) == (withComma == null)
          ? null
          : withPoint == null ? DecimalMark.COMMA : DecimalMark.POINT;
    }
  }

  private Numbers() {}

  public static Readings readings(String text) {
    String tidy = tidy(text);
    return new Readings(DecimalMark.POINT.read(tidy), DecimalMark.COMMA.read(tidy));
  }

  /** The refusal of a number whose one mark could be either kind. */
  public static BadValue ambiguous(String text, DecimalMark held) {
    return new BadValue(
        "the %s in %s could group thousands or begin a fraction; give the column decimal-mark: point or decimal-mark: comma"
            .formatted(held.name().toLowerCase(Locale.ROOT), BadValue.shown(text)));
  }

  /**
   * The digits after the point if the text is just digits, with at most a minus and a point between
   * two of them, and no zero in front; else -1.
   */
  public static int plainScale(String text) {
    int length = text.length();
    int start = length > 0 && text.charAt(0) == '-' ? 1 : 0;
    int point = -1;
    for (int at = start; at < length; at++) {
      char c = text.charAt(at);
      if (c == '.' && point < 0 && at > start && at < length - 1) {
        point = at;
      } else if (c < '0' || c > '9') {
        return -1;
      }
    }
    int whole = (point < 0 ? length : point) - start;
    if (whole == 0 || length > 400 || (whole > 1 && text.charAt(start) == '0')) {
      return -1;
    }
    return point < 0 ? 0 : length - point - 1;
  }

  /**
   * Full-width digits and odd spaces as plain ones, and any way to write a minus as a leading "-".
   */
  public static String tidy(String text) {
    String tidy = Normalizer.normalize(text, Normalizer.Form.NFKC).strip().replace('−', '-');
    if (tidy.length() > 2 && tidy.startsWith("(") && tidy.endsWith(")")) {
      return "-" + tidy.substring(1, tidy.length() - 1);
    }
    return tidy.length() > 1 && tidy.endsWith("-")
        ? "-" + tidy.substring(0, tidy.length() - 1)
        : tidy;
  }

  /** With no mark given, a point is the decimal mark, and a comma is whichever it can only be. */
  static BigDecimal read(String text, @Nullable DecimalMark mark) {
    if (mark != DecimalMark.COMMA && plainScale(text) >= 0) {
      return new BigDecimal(text);
    }
    Readings readings = readings(text);
    if (mark == null && readings.isAmbiguous() && tidy(text).contains(",")) {
      throw ambiguous(text, DecimalMark.COMMA);
    }
    BigDecimal number =
        (mark == null ? readings.proven() : mark) == DecimalMark.COMMA
            ? readings.withComma()
            : readings.withPoint();
    if (number == null) {
      String with =
          mark == null || readings.proven() == null
              ? ""
              : " with a decimal " + mark.name().toLowerCase(Locale.ROOT);
      throw new BadValue(BadValue.shown(text) + " is not a number" + with);
    }
    return number;
  }
}
