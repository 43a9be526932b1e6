package dev.ladle.connection.database;

import dev.ladle.data.Row;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A way to insert rows whose values fit the table's columns. */
interface Loader {
  /** Does what needs no database now, and returns the rest. A row that is skipped is an error. */
  Session.Work stage(List<Row> rows);

  /** The database's bulk path if it may be used on this table, and else prepared statements. */
  static Loader of(Session session, String table, List<StoredColumn> columns) throws SQLException {
    Dialect dialect = session.dialect();
    Loader bulk = dialect.bulk(session, table, columns);
    if (bulk != null
        && session.attempt(bulk.stage(List.of()), error -> !dialect.isConnectionError(error))
            == null) {
      return bulk;
    }
    String insert =
        "INSERT INTO %s (%s) VALUES (%s)"
            .formatted(
                table,
                dialect.names(columns),
                String.join(", ", Collections.nCopies(columns.size(), "?")));
    return rows ->
        () -> {
          try (PreparedStatement statement = session.prepare(insert)) {
            for (Row row : rows) {
              for (int index = 0; index < columns.size(); index++) {
                dialect.bind(statement, index + 1, row.get(index), columns.get(index));
              }
              statement.addBatch();
            }
            requireAll(
                IntStream.of(statement.executeBatch()).filter(count -> count != 0).count(), rows);
          }
        };
  }

  static void requireAll(long written, List<Row> rows) throws SQLException {
    if (written != rows.size()) {
      throw new Refusal("a trigger or a rule of the table skips the row");
    }
  }
}
