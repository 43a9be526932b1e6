package dev.ladle.connection.database;

import java.sql.SQLException;

/** A way to insert rows whose values fit the table's columns. */
interface Loader {
  /** Does what needs no database now, and returns the rest. A row that is skipped is an error. */
  Session.Work stage(Chunk rows);

  static void requireAll(long written, int rows) throws SQLException {
    if (written != rows) {
      throw new Refusal("a trigger or a rule of the table skips the row");
    }
  }
}
