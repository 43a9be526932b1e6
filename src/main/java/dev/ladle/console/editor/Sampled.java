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
 */
public record Sampled(
    String error,
    @Nullable IterationTable iterations,
    @Nullable Preview rows,
    boolean looped,
    @Nullable String scans) {
  static final Sampled NOT_ASKED = new Sampled("", null, null, false, null);

  /** The names to suggest wherever the form asks for a column. */
  public List<String> columns() {
    if (rows == null) {
      return iterations == null ? List.of() : iterations.names();
    }
    return Stream.concat(rows.input().stream(), rows.columns().stream())
        .map(Column::name)
        .distinct()
        .toList();
  }
}
