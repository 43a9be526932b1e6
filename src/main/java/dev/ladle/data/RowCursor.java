package dev.ladle.data;

import org.jspecify.annotations.Nullable;

/** Rows that are read one at a time. Errors are {@link dev.ladle.core.Failure}s. */
public interface RowCursor extends AutoCloseable {
  Columns columns();

  /** The next row, or null after the last. */
  @Nullable Row next();

  /** Releases the source without reading what is left. */
  @Override
  void close();
}
