package dev.ladle.pipeline.runner;

import dev.ladle.data.Column;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.data.batch.Batch;
import dev.ladle.data.batch.ColumnVector;
import dev.ladle.pipeline.sql.Relation;
import dev.ladle.pipeline.sql.Sql;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the columns that a row-by-row statement does not touch around it, since copying them
 * through DuckDB would cost more than the expressions. In the statement they are NULL, and a row's
 * origin is its place in the batch that is being worked on.
 */
final class Bypass {
  private static final long[] PLACES = LongStream.range(0, Batch.MOST_ROWS).toArray();

  private final Columns input;
  private final Map<String, Integer> carried = new HashMap<>();
  private final Columns entering;
  private final int[] entered;
  private final Columns output;
  private final int[] sources;
  private @Nullable Batch current;

  /**
   * @param relations the statement's steps, of which the first gives its output
   */
  Bypass(Columns input, List<Relation> relations) {
    this.input = input;
    for (int column = 0; column < input.size(); column++) {
      String name = input.get(column).name();
      if (relations.stream().noneMatch(relation -> relation.touches().test(name))) {
        carried.put(name, column);
      }
    }
    entering = without(input);
    entered = entering.names().stream().mapToInt(input::indexOf).toArray();
    output = relations.get(0).columns();
    sources = output.names().stream().mapToInt(name -> carried.getOrDefault(name, -1)).toArray();
  }

  Columns entering() {
    return entering;
  }

  /** These columns, less those that go round. */
  Columns without(Columns columns) {
    return new Columns(
        columns.list().stream().filter(column -> !carried.containsKey(column.name())).toList());
  }

  /** The relation of all the input's columns, given that of those that enter. */
  String padded(String from) {
    return "(SELECT "
        + Sql.list(input.list().stream().map(this::padding), Sql.ORIGIN)
        + " FROM "
        + from
        + ")";
  }

  private String padding(Column column) {
    return (carried.containsKey(column.name()) ? "NULL::" + column.type().sql() + " AS " : "")
        + Sql.name(column.name());
  }

  /** What enters of the next batch. */
  @Nullable Batch enter(@Nullable Batch batch) {
    current = batch;
    if (batch == null) {
      return null;
    }
    ColumnVector[] vectors = new ColumnVector[entered.length];
    Arrays.setAll(vectors, column -> batch.vector(entered[column]));
    return new Batch(entering, vectors, Arrays.copyOf(PLACES, batch.size()));
  }

  /** Rows that have left the statement, whole again. */
  Batch rejoin(Batch left) {
    Batch batch = Objects.requireNonNull(current);
    boolean all = Arrays.equals(left.origins(), 0, left.size(), PLACES, 0, batch.size());
    int[] rows = new int[left.size()];
    long[] origins = new long[rows.length];
    trace(left.origins(), batch.origins(), rows, origins);
    ColumnVector[] vectors = new ColumnVector[sources.length];
    for (int column = 0, own = 0; column < vectors.length; column++) {
      ColumnVector vector =
          sources[column] < 0 ? left.vector(own++) : batch.vector(sources[column]);
      vectors[column] = sources[column] < 0 || all ? vector : vector.select(rows, rows.length);
    }
    return new Batch(output, vectors, origins);
  }

  private static void trace(long[] places, long[] known, int[] rows, long[] origins) {
    for (int row = 0; row < rows.length; row++) {
      rows[row] = (int) places[row];
      origins[row] = known[rows[row]];
    }
  }

  /** A bad row from within the statement, whole again. */
  Row rejoin(Row row, Columns columns) {
    Row whole = Objects.requireNonNull(current).row((int) row.origin());
    @Nullable Object[] cells = row.cells().clone();
    for (int column = 0; column < cells.length; column++) {
      Integer source = carried.get(columns.get(column).name());
      cells[column] = source == null ? cells[column] : whole.get(source);
    }
    return whole.with(cells);
  }
}
