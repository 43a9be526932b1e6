package dev.ladle.connection.database;

import dev.ladle.data.RowCursor;

/** Asks a database many small queries, each read to its end before the next. */
public interface Queries extends AutoCloseable {
  /**
   * Its rows throw a {@link dev.ladle.data.BadValue} if a text in the SQL was taken for a number.
   */
  RowCursor query(String sql);

  @Override
  public default void close() {}
}
