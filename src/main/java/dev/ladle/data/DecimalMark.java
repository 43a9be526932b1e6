package dev.ladle.data;

import java.math.BigDecimal;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What stands before a number's fraction. The other mark, a space or an apostrophe groups
 * thousands.
 */
public enum DecimalMark {
  POINT,
  COMMA;

  private static final Pattern WITH_POINT = spelling("\\.", ",");
  private static final Pattern WITH_COMMA = spelling(",", "\\.");

  private static Pattern spelling(String mark, String group) {
    String whole =
        "[1-9]\\d{0,2}(?:(?:%1$s\\d{2})+%1$s\\d{3}|(?:[%1$s '’]\\d{3})+)|\\d*".formatted(group);
    return Pattern.compile("([+-]?)(" + whole + ")(?:" + mark + "(\\d*))?([eE][+-]?\\d{1,3})?");
  }

  public DecimalMark other() {
    return this == POINT ? COMMA : POINT;
  }

  /** The number that the text spells with this mark, or null. */
  @Nullable BigDecimal read(String text) {
    Matcher parts = (this == POINT ? WITH_POINT : WITH_COMMA).matcher(text);
    if (text.length() > 400 || !parts.matches()) {
      return null;
    }
    String whole = parts.group(2).replaceAll("\\D", "");
    String fraction = Objects.requireNonNullElse(parts.group(3), "");
    if (whole.isEmpty() && fraction.isEmpty()) {
      return null;
    }
    return new BigDecimal(
        parts.group(1)
            + "0"
            + whole
            + "."
            + fraction
            + Objects.requireNonNullElse(parts.group(4), ""));
  }
}
