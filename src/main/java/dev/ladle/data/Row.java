package dev.ladle.data;

import org.jspecify.annotations.Nullable;

/**
 * One row: a value for each column, of the class that {@link ColumnType.Family} names. Readers
 * share rows, so the cells are never changed once a row is put out.
 *
 * @param origin the file and line that it came from, as a pipeline numbers them; 0 for none
 */
public record Row(@Nullable Object[] cells, long origin) {
  public static Row of(@Nullable Object... cells) {
    return new Row(cells, 0);
  }

  public @Nullable Object get(int column) {
    return cells[column];
  }

  /** A cell as Ladle writes it; null for NULL. */
  public @Nullable String text(int column) {
    Object value = cells[column];
    return value == null ? null : Values.text(value);
  }

  public int size() {
    return cells.length;
  }

  /** A row of other cells from the same line of the same file. */
  public Row with(@Nullable Object[] others) {
    return new Row(others, origin);
  }

  /** Roughly the bytes of heap that it holds. */
  public long weight() {
    long bytes = 48 + 40L * cells.length;
    for (Object cell : cells) {
      if (cell instanceof String text) {
        bytes += 2L * text.length();
      } else if (cell instanceof byte[] binary) {
        bytes += binary.length;
      }
    }
    return bytes;
  }
}
