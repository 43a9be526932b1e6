package dev.ladle.pipeline.step.table;

import dev.ladle.connection.database.UnreadableRow;
import dev.ladle.core.Failure;
import dev.ladle.core.Json;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.data.RowCursor;
import dev.ladle.pipeline.Flow;
import dev.ladle.pipeline.Plan;
import dev.ladle.pipeline.StepContext;
import dev.ladle.pipeline.incremental.Incremental;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query that no earlier run has read. A mark holds the greatest value that was read,
 * and fingerprints of the rows that had that value or none, since more of those may come. The
 * database does all the comparing, so its order and its equality are the ones that count.
 */
final class IncrementalRead implements RowCursor {
  /**
   * How far a run read, as it is stored.
   *
   * @param value the greatest value, as an SQL literal
   */
  record Mark(@Nullable String value, String ties, String nulls) {
    static final Mark START = new Mark(null, "", "");
  }

  private final StepContext context;
  private final String key;
  private final Mark from;
  private final @Nullable Mark landed;
  private final @Nullable String top;
  private final RowCursor rows;
  private final Columns columns;
  private final int place;
  private final Fingerprints earlierTies;
  private final Fingerprints ties;
  private final Fingerprints nulls;
  private final Fingerprints landedTies;
  private final Fingerprints landedNulls;

  static Plan plan(Source source, String query, Incremental options) throws IOException {
    if (!source.context().isPreview() && source.context().isCutShort()) {
      throw new Failure(
          "an incremental read would never give the rows that a limit step drops; narrow its query instead");
    }
    IncrementalRead rows =
        source.context().own(new IncrementalRead(source, query, options.column()));
    return new Plan.Java(rows.columns(), rows.columns().asText(), rows::read);
  }

  private void read(Flow flow) {
    try (rows) {
      while (true) {
        try {
          Row row = next();
          if (row == null) {
            return;
          }
          flow.emit(row);
        } catch (UnreadableRow unreadable) {
          flow.reject(unreadable.cells(), unreadable.getMessage());
        }
      }
    }
  }

  private IncrementalRead(Source source, String query, String column) throws IOException {
    context = source.context();
    key = key(source, query, column);
    from = context.commit().mark(key).map(json -> Json.read(json, Mark.class)).orElse(Mark.START);
    landed =
        context.commit().markOfLanded(key).map(json -> Json.read(json, Mark.class)).orElse(null);
    Columns names = source.names(query);
    place = names.indexOf(column);
    String value = "q." + source.database().syntax().name(names.get(place).name());
    String table = source.database().subquery(query) + " q";
    String since = from.value() == null ? "1 = 1" : value + " >= " + from.value();
    top =
        landed != null
            ? landed.value()
            : greatest(
                source,
                "SELECT MAX(%s) AS ladle_top FROM %s WHERE %s".formatted(value, table, since));
    String range = top == null ? "1 = 0" : since + " AND " + value + " <= " + top;
    rows =
        source.query(
            "SELECT q.*, %s AS ladle_at_mark, %s AS ladle_at_top FROM %s WHERE %s OR %s IS NULL ORDER BY %<s"
                .formatted(flag(value, from.value()), flag(value, top), table, range, value));
    columns = new Columns(rows.columns().list().subList(0, names.size()));
    earlierTies = new Fingerprints(from.ties());
    ties = Objects.equals(top, from.value()) ? earlierTies : new Fingerprints("");
    nulls = new Fingerprints(from.nulls());
    landedTies = new Fingerprints(landed == null ? "" : landed.ties());
    landedNulls = new Fingerprints(landed == null ? "" : landed.nulls());
  }

  /** Each step has its own mark, so that two pipelines can copy one table. */
  private static String key(Source source, String query, String column) {
    StepContext context = source.context();
    return String.join(
        "\n",
        context.attempt().pipeline().name(),
        context.attempt().pipeline().task(),
        context.id(),
        source.connection(),
        column.toLowerCase(Locale.ROOT),
        query.strip());
  }

  private @Nullable String greatest(Source source, String sql) {
    try (RowCursor one = source.query(sql)) {
      Object value = Objects.requireNonNull(one.next()).get(0);
      one.next();
      return value == null ? from.value() : source.database().literal(value);
    }
  }

  private static String flag(String value, @Nullable String literal) {
    return literal == null
        ? "'n'"
        : "CASE WHEN %s = %s THEN 'y' ELSE 'n' END".formatted(value, literal);
  }

  @Override
  public Columns columns() {
    return columns;
  }

  @Override
  public @Nullable Row next() {
    while (true) {
      Row row;
      try {
        row = rows.next();
      } catch (UnreadableRow unreadable) {
        if (isNew(unreadable.cells())) {
          throw unreadable.first(columns.size());
        }
        continue;
      }
      if (row == null) {
        context
            .commit()
            .moveMark(
                key,
                Json.write(landed != null ? landed : new Mark(top, ties.stored(), nulls.stored())));
        return null;
      }
      if (isNew(row)) {
        return new Row(Arrays.copyOf(row.cells(), columns.size()), 0);
      }
    }
  }

  private boolean isNew(Row row) {
    boolean isNull = row.get(place) == null;
    boolean atMark = "y".equals(row.get(columns.size()));
    boolean atTop = "y".equals(row.get(columns.size() + 1));
    if (!isNull && !atMark && !atTop) {
      return true;
    }
    long print = Fingerprints.of(row, columns);
    boolean seen = isNull ? nulls.take(print) : atMark && earlierTies.take(print);
    if (!isNull && !atTop) {
      return !seen;
    }
    if (landed != null) {
      // Some targets already have the earlier attempt's rows, so the rest must get just those.
      return (isNull ? landedNulls : landedTies).take(print) && !seen;
    }
    if (!seen || !(isNull || Objects.equals(top, from.value()))) {
      (isNull ? nulls : ties).add(print);
    }
    return !seen;
  }

  @Override
  public void close() {
    rows.close();
  }
}
