package dev.ladle.data;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers as people write them. */
final class Numbers {
  private Numbers() {}

  /**
   * The digits after the point if the text is just digits, with at most a minus and a point between
   * two of them, and no zero in front; else -1.
   */
  static int plainScale(String text) {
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
  static String tidy(String text) {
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
    String tidy = tidy(text);
    BigDecimal withPoint = mark == DecimalMark.COMMA ? null : DecimalMark.POINT.read(tidy);
    BigDecimal withComma = mark == DecimalMark.POINT ? null : DecimalMark.COMMA.read(tidy);
    if (withPoint != null && withComma != null && tidy.contains(",")) {
      throw new BadValue(
          "the comma in %s could group thousands or begin a fraction; give the column decimal-mark: point or decimal-mark: comma"
              .formatted(BadValue.shown(text)));
    }
    BigDecimal number = withPoint == null ? withComma : withPoint;
    if (number == null) {
      String with = mark == null ? "" : " with a decimal " + mark.name().toLowerCase(Locale.ROOT);
      throw new BadValue(BadValue.shown(text) + " is not a number" + with);
    }
    return number;
  }
}
