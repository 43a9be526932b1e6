package dev.ladle.run;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row that a step could not read, compute or write, with its input's cells as text. */
public record BadRow(
    String step,
    @Nullable String file,
    @Nullable Long line,
    String error,
    Map<String, @Nullable String> cells) {
  /** How many stay with a run. */
  public static final int MOST_KEPT = 100;
}
