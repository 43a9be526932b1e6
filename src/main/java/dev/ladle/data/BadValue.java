package dev.ladle.data;

import dev.ladle.core.Failure;
import org.jspecify.annotations.Nullable;

/** A value that cannot be read, computed or written, which makes its row a bad row. */
public final class BadValue extends Failure {
  private static final int MOST_SHOWN = 200;

  public BadValue(String reason) {
    super(reason);
  }

  /** Such as: column 'n': '1.5' is not a whole number. */
  public BadValue in(String column) {
    return new BadValue("column '" + column + "': " + getMessage());
  }

  /** A value in quotes, cut to a length that a message can hold. */
  public static String shown(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    String text = Values.text(value);
    return "'" + (text.length() > MOST_SHOWN ? text.substring(0, MOST_SHOWN) + "…" : text) + "'";
  }
}
