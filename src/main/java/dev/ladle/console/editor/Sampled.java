package dev.ladle.console.editor;

import dev.ladle.console.page.IterationTable;
import dev.ladle.data.Column;
import dev.ladle.pipeline.Preview;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the data tab shows: why there is nothing, a loop's table, a step's rows, or if it has none
 * of those the Preview button.
 *
 * @param looped whether the rows are those of a loop's first iteration
 * @param scans beside the Preview button, the bytes that it would be charged for
 * @param input the columns that enter a step, whether or not it has rows to show
 * @param notes how a run would differ
 */
public record Sampled(
    String error,
    @Nullable IterationTable iterations,
    @Nullable Preview rows,
    boolean looped,
    @Nullable String scans,
    List<Column> input,
    List<String> notes) {
  static final Sampled NOT_ASKED = unasked(null);

  static Sampled unasked(@Nullable String scans) {
    return new Sampled("", null, null, false, scans, List.of(), List.of());
  }

  static Sampled failed(String error) {
    return new Sampled(error, null, null, false, null, List.of(), List.of());
  }

  static Sampled of(IterationTable iterations) {
    return new Sampled("", iterations, null, false, null, List.of(), List.of());
  }

  static Sampled of(Preview rows, boolean looped) {
    return new Sampled("", null, rows, looped, null, rows.input(), List.of());
  }

  Sampled withInput(List<Column> columns) {
    return new Sampled(error, iterations, rows, looped, scans, columns, notes);
  }

  Sampled noting(List<String> more) {
    return new Sampled(
        error,
        iterations,
        rows,
        looped,
        scans,
        input,
        Stream.concat(notes.stream(), more.stream()).toList());
  }

  /** The names to suggest wherever the form asks for a column. */
  public List<String> columns() {
    if (iterations != null) {
      return iterations.names();
    }
    return Stream.concat(input.stream(), rows == null ? Stream.empty() : rows.columns().stream())
        .map(Column::name)
        .distinct()
        .toList();
  }
}
