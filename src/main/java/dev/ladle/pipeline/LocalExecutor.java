package dev.ladle.pipeline;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Failure;
import dev.ladle.run.Status;
import java.util.List;

/** Runs attempts in this process. */
public final class LocalExecutor implements PipelineExecutor {
  public LocalExecutor(Host host) {}

  @Override
  public Outcome execute(Attempt attempt, AttemptListener listener, Cancellation cancellation) {
    return new Outcome(
        Status.FAILED,
        "pipelines are not built yet",
        List.of(),
        List.of(),
        List.of(),
        Handover.NOTHING);
  }

  @Override
  public Preview preview(Attempt attempt, String step, int mostRows, Cancellation cancellation) {
    throw new Failure("pipelines are not built yet");
  }

  @Override
  public void close() {}
}
