package dev.ladle.connection.database.read;

import dev.ladle.connection.database.type.StoredColumn;
import java.sql.SQLException;
import java.util.List;

/** A query's rows, as its database or driver gives them. */
public interface RowSource {
  List<StoredColumn> columns();

  /** Adds a cell to each of the vectors, or returns false after the last row. */
  boolean read(PendingBatch into) throws SQLException;

  /** Called after the last row. */
  default void finish() throws SQLException {}

  /** Called in place of that, before the connection is given up. */
  default void abandon() {}

  /** Whether its text is sure to be UTF-8. */
  default boolean checksText() {
    return true;
  }
}
