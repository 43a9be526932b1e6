package dev.ladle.variable;

import dev.ladle.data.Values;
import org.jspecify.annotations.Nullable;

/** A variable's value: text or null, and how it stands alone in SQL. */
public record Value(@Nullable String text, Form form) {
  public static final Value NULL = new Value(null, Form.TEXT);

  /** Only a declaration or a typed column makes a value more than text. */
  public enum Form {
    TEXT,
    NUMBER,
    BOOLEAN
  }

  public static Value ofText(@Nullable String text) {
    return new Value(text, Form.TEXT);
  }

  /** A cell of a {@link dev.ladle.data.Row}. */
  public static Value ofCell(@Nullable Object cell) {
    if (cell == null) {
      return NULL;
    }
    boolean number =
        cell instanceof Number && !(cell instanceof Double floating && !Double.isFinite(floating));
    return new Value(
        Values.text(cell),
        number ? Form.NUMBER : cell instanceof Boolean ? Form.BOOLEAN : Form.TEXT);
  }

  /** The value in plain text, where null is empty. */
  public String orEmpty() {
    return text == null ? "" : text;
  }
}
