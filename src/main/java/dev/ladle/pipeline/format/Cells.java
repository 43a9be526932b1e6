package dev.ladle.pipeline.format;

import dev.ladle.data.ColumnType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One record of a file, as text.
 *
 * @param values by the reader's names; null or left off for NULL
 * @param stated for each value, what the file says that it is; null where it says nothing
 * @param flaw why the record is a bad row, if it is
 */
public record Cells(
    @Nullable String[] values,
    ColumnType.@Nullable Family @Nullable [] stated,
    long line,
    @Nullable String flaw) {
  /** The most characters in a cell or a line. */
  public static final int MOST_CHARACTERS = 10_000_000;

  /** Whether it is what a spreadsheet saves for an empty row. */
  boolean isEmpty() {
    for (String value : values) {
      if (value != null && !value.trim().isEmpty()) {
        return false;
      }
    }
    return flaw == null;
  }

  /** How many cells there are up to the last that holds something. */
  int filled() {
    int count = values.length;
    while (count > 0 && Objects.requireNonNullElse(values[count - 1], "").isBlank()) {
      count--;
    }
    return count;
  }

  Cells flawed(String reason) {
    return new Cells(values, stated, line, flaw == null ? reason : flaw);
  }
}
