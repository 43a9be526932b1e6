package dev.ladle.connection.database;

import dev.ladle.data.Row;
import org.jspecify.annotations.Nullable;

/** The rows for a table, and what becomes of each. Any call may throw to stop the writing. */
public interface RowFeed {
  /** The next row, or null after the last. */
  @Nullable Row next();

  void written(Row row);

  void reject(Row row, String reason);

  /** Reports a row that an update found no match for. */
  void unmatched(Row row);

  /** Keeps a row for a second pass. */
  void putBack(Row row);

  /** Makes {@link #next} give the rows that were put back. */
  void rewind();
}
