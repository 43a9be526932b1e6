package dev.ladle.pipeline;

import dev.ladle.variable.Value;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline that succeeded passes to its job.
 *
 * @param resultRows Parquet files that replace the result rows; null if it has no result-output
 * @param variables values to set, as a set-variables task would
 */
public record Handover(
    @Nullable List<String> resultRows, List<CacheChange> caches, Map<String, Value> variables) {
  public static final Handover NOTHING = new Handover(null, List.of(), Map.of());
}
