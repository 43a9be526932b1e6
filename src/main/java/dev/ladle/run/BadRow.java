package dev.ladle.run;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row that a step could not read, compute or write, with its input's cells as text.
 *
 * @param fatal whether it failed its pipeline
 */
public record BadRow(
    String step,
    @Nullable String file,
    @Nullable Long line,
    String error,
    Map<String, @Nullable String> cells,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean fatal) {
  /** How many stay with a run. */
  public static final int MOST_KEPT = 100;

  /**
   * Adds this row to those that are kept, if there is room. A fatal one makes room, by putting out
   * the last that is not.
   */
  public void keepIn(List<BadRow> kept) {
    for (int index = kept.size() - 1; fatal && kept.size() >= MOST_KEPT && index >= 0; index--) {
      if (!kept.get(index).fatal) {
        kept.remove(index);
      }
    }
    if (kept.size() < MOST_KEPT) {
      kept.add(this);
    }
  }

  public BadRow asFatal() {
    return new BadRow(step, file, line, error, cells, true);
  }
}
