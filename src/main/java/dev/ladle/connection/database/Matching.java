package dev.ladle.connection.database;

import dev.ladle.data.Row;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a table's rows by the keys of new ones. The table needs no index on those keys. */
interface Matching {
  /**
   * Changes the rows that match; of several with one key, the last wins. The others are inserted if
   * there is a loader, and else left out.
   */
  Chunks.Batch merge(List<Row> rows, @Nullable Loader loader);

  /** Deletes the rows that match and meet the condition, and tells how many those were. */
  Chunks.Batch delete(List<Row> rows, String condition, java.util.function.LongConsumer deleted);

  static Matching of(Session session, StoredTable table, List<Integer> keys, List<Integer> changed)
      throws SQLException {
    Optional<Stage> stage =
        Stage.create(session, table, Stream.concat(keys.stream(), changed.stream()).toList(), keys);
    return stage.isPresent()
        ? new Joined(session, table, keys, changed, stage.get())
        : new RowByRow(session, table, keys, changed);
  }

  /** Joins the table to a chunk at a time. */
  record Joined(
      Session session, StoredTable table, List<Integer> keys, List<Integer> changed, Stage stage)
      implements Matching {
    @Override
    public Chunks.Batch merge(List<Row> rows, @Nullable Loader loader) {
      Dialect dialect = session.dialect();
      int[] lastAlike = Stage.lastAlike(rows, keys);
      List<Integer> distinct = Stage.distinct(lastAlike);
      Session.Work fill = stage.fill(rows, distinct);
      String on = dialect.each(table.at(keys), "t.%s = s.%<s", " AND ");
      return () -> {
        fill.run();
        String count =
            "SELECT COUNT(*) FROM (SELECT DISTINCT %s FROM %s) s"
                .formatted(dialect.names(table.at(keys)), stage.name());
        if (Long.parseLong(session.texts(count).get(0)) != distinct.size()) {
          // Such as 'a' and 'A'. Halving the chunk applies them in turn.
          throw new Refusal("two keys are one to the database");
        }
        BitSet matched =
            stage.select(
                "SELECT DISTINCT s.%s FROM %s s JOIN %s t ON %s"
                    .formatted(Stage.PLACE, stage.name(), table.sql(), on),
                lastAlike);
        if (!matched.isEmpty() && !changed.isEmpty()) {
          session.run(dialect.updateFromStage(table.sql(), stage.name(), on, table.at(changed)));
        }
        if (loader == null) {
          matched.flip(0, rows.size());
          return matched;
        }
        List<Row> added =
            distinct.stream().filter(place -> !matched.get(place)).map(rows::get).toList();
        if (!added.isEmpty()) {
          loader.stage(added).run();
        }
        return new BitSet();
      };
    }

    @Override
    public Chunks.Batch delete(
        List<Row> rows, String condition, java.util.function.LongConsumer deleted) {
      Session.Work fill = stage.fill(rows, Stage.distinct(Stage.lastAlike(rows, keys)));
      return () -> {
        fill.run();
        deleted.accept(
            session.run(
                session.dialect().deleteByStage(table.sql(), stage.name(), table.at(keys))
                    + " AND "
                    + condition));
        return new BitSet();
      };
    }
  }

  /** Needs nothing but standard SQL and the right to change rows. */
  record RowByRow(Session session, StoredTable table, List<Integer> keys, List<Integer> changed)
      implements Matching {
    @Override
    public Chunks.Batch merge(List<Row> rows, @Nullable Loader loader) {
      String sql =
          changed.isEmpty()
              ? "SELECT 1 FROM " + table.sql() + byKeys()
              : "UPDATE "
                  + table.sql()
                  + " SET "
                  + session.dialect().each(table.at(changed), "%s = ?", ", ")
                  + byKeys();
      List<Integer> places = Stream.concat(changed.stream(), keys.stream()).toList();
      return () -> {
        BitSet unmatched = new BitSet();
        try (PreparedStatement statement = session.prepare(sql)) {
          for (int place = 0; place < rows.size(); place++) {
            if (matches(statement, rows.get(place), places) > 0) {
              continue;
            }
            if (loader == null) {
              unmatched.set(place);
            } else {
              loader.stage(rows.subList(place, place + 1)).run();
            }
          }
        }
        return unmatched;
      };
    }

    @Override
    public Chunks.Batch delete(
        List<Row> rows, String condition, java.util.function.LongConsumer deleted) {
      return () -> {
        long count = 0;
        try (PreparedStatement statement =
            session.prepare("DELETE FROM " + table.sql() + byKeys() + " AND " + condition)) {
          for (Row row : rows) {
            count += matches(statement, row, keys);
          }
        }
        deleted.accept(count);
        return new BitSet();
      };
    }

    private String byKeys() {
      return " WHERE " + session.dialect().each(table.at(keys), "%s = ?", " AND ");
    }

    private int matches(PreparedStatement statement, Row row, List<Integer> places)
        throws SQLException {
      session.heard();
      session.dialect().guard(statement);
      for (int index = 0; index < places.size(); index++) {
        session
            .dialect()
            .bind(
                statement,
                index + 1,
                row.get(places.get(index)),
                table.columns().get(places.get(index)));
      }
      if (!statement.execute()) {
        return statement.getUpdateCount();
      }
      try (ResultSet result = statement.getResultSet()) {
        return result.next() ? 1 : 0;
      }
    }
  }
}
