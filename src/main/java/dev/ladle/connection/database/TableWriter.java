package dev.ladle.connection.database;

import dev.ladle.connection.database.TableWrite.Mode;
import dev.ladle.data.BadValue;
import dev.ladle.data.Row;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Carries out one {@link TableWrite} inside a session's transaction. */
final class TableWriter {
  private final Session session;
  private final TableWrite write;
  private final RowFeed feed;
  private final StoredTable table;
  private final String condition;
  private final int[] sources;
  private final List<Integer> keys;
  private final boolean[] keyed;
  private final List<Function<Object, @Nullable Object>> fits;
  private final AtomicLong deleted = new AtomicLong();

  TableWriter(Session session, TableWrite write, RowFeed feed) throws SQLException {
    this.session = session;
    this.write = write;
    this.feed = feed;
    table = StoredTable.describe(session, write);
    String where = write.where();
    // On lines of its own, so that a comment at its end stops there.
    condition =
        where == null
            ? "1 = 1"
            : "(\n" + Script.single(where, session.dialect().syntax()).sql() + "\n)";
    sources = write.usedPlaces().stream().mapToInt(Integer::intValue).toArray();
    keys = fitted(write.keyPlaces());
    keyed = new boolean[sources.length];
    keys.forEach(key -> keyed[key] = true);
    fits = table.columns().stream().map(session.dialect()::fit).toList();
  }

  private List<Integer> fitted(List<Integer> places) {
    return places.stream().map(write.usedPlaces()::indexOf).toList();
  }

  void write() throws SQLException {
    boolean removes = write.mode() == Mode.REPLACE || write.mode() == Mode.DELETE;
    if (removes && write.keys().isEmpty()) {
      deleted.set(
          session.run(
              "DELETE FROM " + table.sql() + (write.where() == null ? "" : " WHERE " + condition)));
    }
    long written =
        sources.length == 0
            ? 0
            : switch (write.mode()) {
              case APPEND -> insert();
              case REPLACE -> replace();
              case UPSERT -> merge(loader());
              case UPDATE -> merge(null);
              case DELETE -> deleteByKeys(feed::written);
            };
    if (write.mode() == Mode.REPLACE && written == 0 && deleted.get() > 0 && !write.allowEmpty()) {
      throw write.wouldEmpty(deleted.get() == 1 ? "1 row" : deleted.get() + " rows");
    }
  }

  private Loader loader() throws SQLException {
    return Loader.of(session, table.sql(), table.columns());
  }

  private long insert() throws SQLException {
    Loader loader = loader();
    return send(rows -> whole(loader.stage(rows)), feed::written, row -> {});
  }

  private static Chunks.Batch whole(Session.Work work) {
    return () -> {
      work.run();
      return new BitSet();
    };
  }

  private long merge(@Nullable Loader loader) throws SQLException {
    Matching matching = Matching.of(session, table, keys, fitted(write.updatePlaces()));
    return send(rows -> matching.merge(rows, loader), feed::written, feed::unmatched);
  }

  private long deleteByKeys(Consumer<Row> then) throws SQLException {
    Matching matching = Matching.of(session, table, keys, List.of());
    return send(rows -> matching.delete(rows, condition, deleted::addAndGet), then, row -> {});
  }

  private long replace() throws SQLException {
    if (!keys.isEmpty()) {
      // All deleting comes first, or a later chunk would delete an earlier one's rows.
      deleteByKeys(feed::putBack);
      feed.rewind();
    }
    if (write.where() == null) {
      return insert();
    }
    Loader loader = loader();
    List<Integer> tested =
        IntStream.range(0, sources.length)
            .filter(place -> isTested(table.columns().get(place)))
            .boxed()
            .toList();
    Optional<Stage> stage =
        tested.isEmpty() || table.others().stream().anyMatch(this::isTested)
            ? Optional.empty()
            : Stage.create(session, table, tested, List.of());
    return send(
        rows -> stage.isPresent() ? testFirst(rows, stage.get(), loader) : countAfter(rows, loader),
        feed::written,
        row -> feed.reject(row, values(row, tested) + write.outside()));
  }

  private boolean isTested(StoredColumn column) {
    return Pattern.compile(
            "(?iu)(?<![\\p{L}\\p{N}_])" + Pattern.quote(column.name()) + "(?![\\p{L}\\p{N}_])")
        .matcher(condition)
        .find();
  }

  private String values(Row row, List<Integer> places) {
    return places.stream()
        .map(
            place ->
                "column '%s' is %s: "
                    .formatted(
                        table.columns().get(place).name(), BadValue.shown(row.get(sources[place]))))
        .collect(Collectors.joining());
  }

  /**
   * Has the database test each distinct set of values against where, and loads the rows that pass.
   */
  private Chunks.Batch testFirst(List<Row> rows, Stage stage, Loader loader) {
    int[] lastAlike = Stage.lastAlike(rows, stage.places());
    Session.Work fill = stage.fill(rows, Stage.distinct(lastAlike));
    Session.Work loadAll = loader.stage(rows);
    String alias = session.dialect().syntax().name(table.name().table());
    return () -> {
      fill.run();
      BitSet outside =
          stage.select(
              "SELECT %s FROM %s %s WHERE %s IS NOT TRUE"
                  .formatted(Stage.PLACE, stage.name(), alias, condition),
              lastAlike);
      if (outside.isEmpty()) {
        loadAll.run();
      } else {
        loader
            .stage(
                IntStream.range(0, rows.size())
                    .filter(place -> !outside.get(place))
                    .mapToObj(rows::get)
                    .toList())
            .run();
      }
      return outside;
    };
  }

  /** For a condition on values that the database fills in, or where there can be no stage. */
  private Chunks.Batch countAfter(List<Row> rows, Loader loader) {
    Session.Work load = loader.stage(rows);
    return whole(
        () -> {
          long before = count();
          load.run();
          if (count() - before < rows.size()) {
            throw new Refusal(write.outside());
          }
        });
  }

  private long count() throws SQLException {
    return Long.parseLong(
        session.texts("SELECT COUNT(*) FROM " + table.sql() + " WHERE " + condition).get(0));
  }

  private long send(Chunks.Action action, Consumer<Row> applied, Consumer<Row> leftOut) {
    List<String> names = table.columns().stream().map(StoredColumn::name).toList();
    return new Chunks(session, feed, names, action, new Chunks.Fates(applied, leftOut))
        .send(this::fit);
  }

  private Row fit(Row row) {
    @Nullable Object[] cells = new Object[sources.length];
    int index = 0;
    try {
      for (; index < cells.length; index++) {
        Object value = row.get(sources[index]);
        cells[index] = value == null ? null : fits.get(index).apply(value);
        if (cells[index] == null && keyed[index]) {
          throw new BadValue("a key cannot be NULL");
        }
      }
    } catch (BadValue unfit) {
      throw unfit.in(table.columns().get(index).name());
    }
    // A chunk is held while the database works, and most rows fit as they are.
    return isSame(cells, row.cells()) ? row : row.with(cells);
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(@Nullable Object[] some, @Nullable Object[] others) {
    boolean same = some.length == others.length;
    for (int index = 0; same && index < some.length; index++) {
      same = some[index] == others[index];
    }
    return same;
  }
}
