package dev.ladle.pipeline.incremental;

import dev.ladle.pipeline.Step;
import dev.ladle.pipeline.graph.StepGraph;
import dev.ladle.pipeline.graph.StepGraph.Entry;
import dev.ladle.pipeline.step.table.TableInput;
import dev.ladle.pipeline.step.table.TableOutput;
import dev.ladle.yaml.Problems;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Refuses a whole table's being replaced with only the new rows. */
public final class ReplaceCheck {
  private ReplaceCheck() {}

  public static void check(List<Entry> steps, Problems problems) {
    Map<String, String> readOf = new HashMap<>();
    for (Entry entry : StepGraph.inFlowOrder(steps)) {
      if (entry.step() instanceof TableInput input
          && input.incremental() != null
          && input.incremental().per() != Incremental.Per.STEP) {
        readOf.put(entry.id(), entry.id());
      }
      entry.sources().stream()
          .filter(source -> !isOwnErrors(source, readOf))
          .map(source -> readOf.get(source.step()))
          .filter(Objects::nonNull)
          .findFirst()
          .ifPresent(
              read -> {
                readOf.put(entry.id(), read);
                if (replacesAll(entry.step())) {
                  problems.add(entry.node().positionOf("mode"), refusal(read, entry.id()));
                }
              });
    }
  }

  /** The rows that a read itself finds bad go by no mark. */
  private static boolean isOwnErrors(StepGraph.Source source, Map<String, String> readOf) {
    return source.outlet().equals(StepGraph.Source.ERRORS)
        && source.step().equals(readOf.get(source.step()));
  }

  static boolean replacesAll(Step step) {
    return step instanceof TableOutput output
        && output.mode() == TableOutput.Mode.REPLACE
        && output.keys().isEmpty()
        && output.where() == null;
  }

  static String refusal(String read, String write) {
    return "'%s' would replace its whole table with only the new rows of the incremental read '%s'; use mode: append or upsert, or for a staging table add per: step to incremental"
        .formatted(write, read);
  }
}
