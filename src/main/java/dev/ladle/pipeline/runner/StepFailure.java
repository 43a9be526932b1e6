package dev.ladle.pipeline.runner;

import dev.ladle.core.Failure;
import dev.ladle.pipeline.graph.Stage;
import java.util.List;
import java.util.stream.Collectors;

/** A failure that names its step. */
final class StepFailure extends Failure {

  StepFailure(String message) {
    super(message);
  }

  static StepFailure of(List<Stage> suspects, Throwable thrown) {
    if (thrown instanceof StepFailure named) {
      return named;
    }
    String ids =
        suspects.stream()
            .map(stage -> "'" + stage.id() + "'")
            .distinct()
            .collect(Collectors.joining(" or "));
    return new StepFailure(
        suspects.get(0).position() + ": step " + ids + ": " + Failure.explain(thrown));
  }
}
