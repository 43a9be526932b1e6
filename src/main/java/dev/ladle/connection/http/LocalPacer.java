package dev.ladle.connection.http;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Cancelled;
import dev.ladle.core.Threads;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Paces the threads of one process. */
final class LocalPacer implements Pacer {
  private static final long POLL_MILLIS = 100;

  private final Semaphore permits;
  private final Duration period;

  LocalPacer(RateLimit limit) {
    permits = new Semaphore(limit.count(), true);
    period = limit.period();
  }

  @Override
  public Answer pace(Supplier<Answer> exchange, Cancellation cancellation) {
    try {
      while (!permits.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        cancellation.check();
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new Cancelled();
    }
    try {
      return exchange.get();
    } finally {
      var unused =
          Threads.timer().schedule(() -> permits.release(), period.toNanos(), TimeUnit.NANOSECONDS);
    }
  }
}
