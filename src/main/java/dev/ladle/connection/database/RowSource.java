package dev.ladle.connection.database;

import java.sql.SQLException;
import java.util.List;

/** A query's rows, as its database or driver gives them. */
interface RowSource {
  List<StoredColumn> columns();

  /** Adds a cell to each of the vectors, or returns false after the last row. */
  boolean read(PendingBatch into) throws SQLException;

  /** Called once, with whether the last row was read. */
  void close(boolean complete) throws SQLException;

  /** Whether its text is sure to be UTF-8. */
  default boolean checksText() {
    return true;
  }
}
