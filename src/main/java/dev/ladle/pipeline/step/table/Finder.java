package dev.ladle.pipeline.step.table;

import dev.ladle.connection.database.Database;
import dev.ladle.core.Failure;
import dev.ladle.data.BadValue;
import dev.ladle.data.CellParser;
import dev.ladle.data.Column;
import dev.ladle.data.ColumnType;
import dev.ladle.data.ColumnType.Family;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.data.RowCursor;
import dev.ladle.data.Values;
import dev.ladle.variable.Template;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Asks a database for the rows that match others. */
interface Finder {
  Columns added();

  /** The places of the input's columns that say what a row matches. */
  List<Integer> keys();

  /** What the database is asked for a row, as SQL; null if nothing can match. */
  @Nullable String question(Row row);

  /** Gives each match, with a value for each added column, and the place of its question. */
  void find(List<String> questions, BiConsumer<Integer, Row> match);

  /** One query for many keys. The database says which key a row matched, by its own equality. */
  record ByKeys(
      Source source,
      Database database,
      String table,
      String order,
      List<Integer> keys,
      List<Column> theirs,
      Columns added)
      implements Finder {
    static ByKeys of(TableLookup step, Source source) {
      Database database = source.database();
      Template sql = step.sql();
      String query =
          sql != null
              ? sql.sql(database.syntax())
              : source.selectAll(Objects.requireNonNull(step.table()));
      Columns found = database.describe(query, source.context().cancellation());
      Columns input = source.context().input();
      List<Column> theirs = step.keys().values().stream().map(found::get).toList();
      Template order = step.orderBy();
      return new ByKeys(
          source,
          database,
          database.subquery(query) + " q",
          order == null ? "" : " ORDER BY " + order.sql(database.syntax()),
          input.size() == 0
              ? List.of()
              : step.keys().keySet().stream().map(input::indexOf).toList(),
          theirs,
          step.choose(found, theirs.stream().map(Column::name).toList()));
    }

    @Override
    public @Nullable String question(Row row) {
      StringJoiner condition = new StringJoiner(" AND ", "(", ")");
      for (int index = 0; index < keys.size(); index++) {
        Column their = theirs.get(index);
        Object value = comparable(row.get(keys.get(index)), their.type());
        if (value == null) {
          return null;
        }
        if (value instanceof Instant) {
          // This refuses one that no literal names.
          database.value(value);
        }
        condition.add(
            "q." + database.syntax().name(their.name()) + " = " + database.literal(value));
      }
      return condition.toString();
    }

    /** Left to itself, MariaDB would find the number 0 equal to any word. */
    private static @Nullable Object comparable(@Nullable Object value, ColumnType type) {
      if (value instanceof Double number && !Double.isFinite(number)) {
        return null;
      }
      boolean dated =
          type.family() == Family.DATE
              || type.family() == Family.TIMESTAMP
              || type.family() == Family.TIMESTAMPTZ;
      if (value instanceof Number
          ? type.isNumber()
          : dated
              && (value instanceof LocalDateTime || value instanceof Instant)
              && type.family() != Family.DATE) {
        return value;
      }
      try {
        return value instanceof String text && type.family() == Family.TIMESTAMPTZ
            ? new CellParser(type, null, null, null, ZoneOffset.UTC).parse(text)
            : Values.convert(
                value,
                value instanceof LocalDate && type.family() == Family.TIMESTAMPTZ
                    ? ColumnType.TIMESTAMP
                    : type);
      } catch (BadValue noSuchValue) {
        return null;
      }
    }

    @Override
    public void find(List<String> questions, BiConsumer<Integer, Row> match) {
      List<Integer> open = new ArrayList<>(IntStream.range(0, questions.size()).boxed().toList());
      boolean textual = theirs.stream().anyMatch(column -> column.type().family() == Family.TEXT);
      // A row is given to the first key that it matches. Where 'a' and 'A' are equal, the others
      // ask again.
      while (open.removeAll(ask(questions, open, match)) && textual && !open.isEmpty()) {}
    }

    private Set<Integer> ask(
        List<String> questions, List<Integer> open, BiConsumer<Integer, Row> match) {
      StringBuilder sql = new StringBuilder("SELECT ");
      added
          .names()
          .forEach(name -> sql.append("q.").append(database.syntax().name(name)).append(", "));
      sql.append("CASE");
      open.forEach(
          place ->
              sql.append(" WHEN ").append(questions.get(place)).append(" THEN ").append(place));
      sql.append(" END AS ladle_key FROM ").append(table).append(" WHERE ");
      sql.append(open.stream().map(questions::get).collect(Collectors.joining(" OR ")))
          .append(order);
      Set<Integer> answered = new HashSet<>();
      try (RowCursor rows = source.query(sql.toString())) {
        for (Row row; (row = rows.next()) != null; ) {
          int place = ((Number) Objects.requireNonNull(row.get(added.size()))).intValue();
          answered.add(place);
          match.accept(place, row);
        }
      }
      return answered;
    }
  }

  /** A query of the user's for each row. */
  record PerRow(Source source, RowSql sql, Columns added) implements Finder {
    static PerRow of(TableLookup step, Source source) {
      RowSql sql = new RowSql(Objects.requireNonNull(step.sql()), source);
      if (!step.types().isEmpty()) {
        return new PerRow(source, sql, step.choose(Columns.of(step.types()), List.of()));
      }
      try (RowCursor blank =
          source.database().queryReadOnly(sql.blank(), source.context().cancellation())) {
        // A sum of no rows says nothing of its scale, and only text holds any number unchanged.
        ColumnType unknown = ColumnType.decimal(ColumnType.MOST_DIGITS, 0);
        List<Column> found =
            blank.columns().list().stream()
                .map(
                    each ->
                        each.type().equals(unknown)
                            ? new Column(each.name(), ColumnType.TEXT)
                            : each)
                .toList();
        return new PerRow(source, sql, step.choose(new Columns(found), List.of()));
      } catch (Failure refused) {
        throw new Failure(
            "the query was tried with NULLs, to find its columns, and failed: "
                + refused.getMessage()
                + ". If it is right, list its columns under types",
            refused);
      }
    }

    @Override
    public List<Integer> keys() {
      return sql.places();
    }

    @Override
    public String question(Row row) {
      return sql.of(row);
    }

    @Override
    public void find(List<String> questions, BiConsumer<Integer, Row> match) {
      for (int place = 0; place < questions.size(); place++) {
        try (RowCursor rows = source.query(questions.get(place))) {
          int[] columns = added.names().stream().mapToInt(rows.columns()::indexOf).toArray();
          for (Row row; (row = rows.next()) != null; ) {
            match.accept(place, Row.of(IntStream.of(columns).mapToObj(row::get).toArray()));
          }
        }
      }
    }
  }
}
