package dev.ladle.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a visit, an iteration or a run ended. Secrets are masked.
 *
 * @param result a check's answer
 * @param pipeline what a pipeline counted
 * @param failedIterations the failed iterations' values, a line each
 * @param blamed for a job, the visits that a retry runs again
 */
public record Ending(
    Status status,
    @Nullable String error,
    @Nullable Boolean result,
    @Nullable Tally pipeline,
    @Nullable Effects effects,
    @Nullable String failedIterations,
    @Nullable List<Integer> blamed) {

  /**
   * A pipeline's counts.
   *
   * @param committed after a failure, the targets that were changed all the same
   */
  public record Tally(List<StepCount> steps, List<BadRow> badRows, List<String> committed) {}

  public static Ending of(Status status, @Nullable String error) {
    return new Ending(status, error, null, null, null, null, null);
  }

  public boolean succeeded() {
    return status == Status.SUCCEEDED;
  }

  public Ending as(Status other, @Nullable String reason) {
    return new Ending(other, reason, result, pipeline, effects, failedIterations, blamed);
  }

  public Ending with(@Nullable Effects others) {
    return new Ending(status, error, result, pipeline, others, failedIterations, blamed);
  }
}
