package dev.ladle.pipeline;

import dev.ladle.core.Cancellation;

/** Runs one run's attempts, several at once, wherever it sees fit. */
public interface PipelineExecutor extends AutoCloseable {
  /** Blocks until the attempt has ended, and never throws. */
  Outcome execute(Attempt attempt, AttemptListener listener, Cancellation cancellation);

  /**
   * Runs only as far as {@code step}, which may name an outlet, and writes nothing. Throws a {@link
   * dev.ladle.core.Failure}.
   */
  Preview preview(Attempt attempt, String step, int mostRows, Cancellation cancellation);

  @Override
  void close();
}
