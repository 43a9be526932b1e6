package dev.ladle.connection.database;

import dev.ladle.data.BadValue;
import dev.ladle.data.Column;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.data.RowCursor;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A JDBC result as it streams in. Columns with no type say text, and hold what the driver gave. */
final class ResultRows implements RowCursor {
  /** Told once that the rows have all been read, or never will be. */
  interface Ending {
    void ended(boolean complete) throws SQLException;
  }

  static final int FIRST_FETCH = 16;
  private static final long FETCH_WEIGHT = 2 << 20;

  private final Session session;
  private final ResultSet result;
  private final Ending ending;
  private final Columns columns;
  private final Dialect.Getter[] getters;
  private long count;
  private long heaviest;
  private boolean ended;

  private ResultRows(Session session, ResultSet result, List<StoredColumn> stored, Ending ending) {
    this.session = session;
    this.result = result;
    this.ending = ending;
    columns =
        new Columns(
            stored.stream()
                .map(
                    each ->
                        new Column(
                            each.name(), Objects.requireNonNullElse(each.type(), ColumnType.TEXT)))
                .toList());
    getters = stored.stream().map(session.dialect()::getter).toArray(Dialect.Getter[]::new);
  }

  static RowCursor of(Session session, ResultSet result, Ending ending) throws SQLException {
    List<StoredColumn> stored = session.dialect().columns(result);
    ResultRows rows = new ResultRows(session, result, stored, ending);
    return stored.stream().anyMatch(each -> each.type() == null)
        ? new SurveyedRows(rows, stored)
        : rows;
  }

  @Override
  public Columns columns() {
    return columns;
  }

  @Override
  public @Nullable Row next() {
    if (ended) {
      return null;
    }
    try {
      boolean more = result.next();
      // A query that was stopped may just end early.
      session.heard();
      if (!more) {
        result.getStatement().close();
        ended = true;
        ending.ended(true);
        return null;
      }
      Row row = read();
      if (count++ % FIRST_FETCH == 0 && row.weight() > heaviest) {
        heaviest = row.weight();
        session.dialect().fetch(result, (int) Math.max(1, FETCH_WEIGHT / heaviest));
      }
      return row;
    } catch (SQLException failed) {
      throw session.failure(failed);
    }
  }

  private Row read() throws SQLException {
    @Nullable Object[] cells = new Object[getters.length];
    String reason = null;
    for (int index = 0; index < cells.length; index++) {
      try {
        cells[index] = getters[index].get(result, index + 1);
      } catch (DateTimeException | ArithmeticException | java.sql.SQLDataException unfit) {
        cells[index] = asText(index + 1);
        Column column = columns.get(index);
        reason =
            "column '%s': %s does not fit the type %s"
                .formatted(column.name(), BadValue.shown(cells[index]), column.type());
      }
    }
    if (reason != null) {
      throw new UnreadableRow(reason, cells);
    }
    return new Row(cells, 0);
  }

  private String asText(int column) throws SQLException {
    try {
      return result.getString(column);
    } catch (DateTimeException impossible) {
      return "a day that does not exist";
    }
  }

  @Override
  public void close() {
    try {
      if (!ended) {
        ended = true;
        ending.ended(false);
      }
    } catch (SQLException failed) {
      throw session.failure(failed);
    }
  }
}
