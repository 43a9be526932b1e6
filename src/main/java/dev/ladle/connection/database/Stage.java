package dev.ladle.connection.database;

import dev.ladle.connection.database.StoredColumn.Storage;
import dev.ladle.data.Row;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A temporary table with some of a table's columns, in which the database can compare a chunk of
 * rows by its own rules. It is gone when its session ends.
 *
 * @param places where in a fitted row each of its columns is
 */
record Stage(Session session, String name, List<Integer> places, Loader loader) {
  /** The column that holds a row's place in its chunk. */
  static final String PLACE = "ladle_row";

  private static final AtomicLong COUNT = new AtomicLong();

  /** Empty where the database has no such tables, or the user may not make one. */
  static Optional<Stage> create(
      Session session, StoredTable table, List<Integer> places, List<Integer> keys)
      throws SQLException {
    Dialect dialect = session.dialect();
    String name = "ladle_stage_" + COUNT.incrementAndGet();
    List<StoredColumn> columns = new ArrayList<>(table.at(places));
    String select =
        "SELECT %s, 0 AS %s FROM %s WHERE 1 = 0"
            .formatted(dialect.names(columns), PLACE, table.sql());
    Optional<String> create = dialect.createStage(session, name, select, table, table.at(keys));
    if (create.isEmpty()
        || session.attempt(
                () -> session.run(create.get()), error -> !dialect.isConnectionError(error))
            != null) {
      return Optional.empty();
    }
    columns.add(new StoredColumn(PLACE, "integer", Storage.INTEGER, 0, 0));
    return Optional.of(new Stage(session, name, places, Loader.of(session, name, columns)));
  }

  /** Returns the work of making it hold just the chosen rows. */
  Session.Work fill(List<Row> rows, Collection<Integer> chosen) {
    List<Row> staged = new ArrayList<>(chosen.size());
    for (int place : chosen) {
      @Nullable Object[] cells = new Object[places.size() + 1];
      for (int index = 0; index < places.size(); index++) {
        cells[index] = rows.get(place).get(places.get(index));
      }
      cells[places.size()] = (long) place;
      staged.add(new Row(cells, 0));
    }
    Session.Work load = loader.stage(staged);
    return () -> {
      session.run(session.dialect().clearStage(name));
      load.run();
    };
  }

  /** For each row, the place of the last row with the same values in these columns. */
  static int[] lastAlike(List<Row> rows, List<Integer> columns) {
    Map<List<@Nullable Object>, Integer> last = new HashMap<>();
    int[] places = new int[rows.size()];
    for (int place = rows.size() - 1; place >= 0; place--) {
      List<@Nullable Object> values = new ArrayList<>(columns.size());
      for (int column : columns) {
        Object value = rows.get(place).get(column);
        values.add(value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
      }
      places[place] = Objects.requireNonNullElse(last.putIfAbsent(values, place), place);
    }
    return places;
  }

  /** The rows that stand for all those like them. */
  static List<Integer> distinct(int[] lastAlike) {
    return IntStream.range(0, lastAlike.length)
        .filter(place -> lastAlike[place] == place)
        .boxed()
        .toList();
  }

  /** The places that a query gives, and those of all the rows like them. */
  BitSet select(String sql, int[] lastAlike) throws SQLException {
    BitSet found = new BitSet();
    session.texts(sql).forEach(place -> found.set(Integer.parseInt(place)));
    for (int place = 0; place < lastAlike.length; place++) {
      found.set(place, found.get(lastAlike[place]));
    }
    return found;
  }
}
