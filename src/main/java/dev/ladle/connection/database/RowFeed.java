package dev.ladle.connection.database;

import dev.ladle.data.Row;
import dev.ladle.data.batch.Batch;
import org.jspecify.annotations.Nullable;

/** The rows for a table, and what becomes of each. Any call may throw to stop the writing. */
public interface RowFeed {
  /** The next rows, or null after the last. */
  @Nullable Batch next();

  void written(Batch rows);

  void reject(Row row, String reason);

  /** Reports a row that an update found no match for. */
  void unmatched(Row row);

  /** Keeps rows for a second pass. */
  void putBack(Batch rows);

  /** Makes {@link #next} give the rows that were put back. */
  void rewind();
}
