package dev.ladle.connection.http;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Cancelled;
import dev.ladle.core.Threads;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Keeps requests within a {@link RateLimit}. A permit comes back one period after its answer, not
 * after its start, so no delay on the way can bunch requests up at the server.
 */
final class Pacer {
  private static final long POLL_MILLIS = 100;

  private final Semaphore permits;
  private final Duration period;

  Pacer(RateLimit limit) {
    permits = new Semaphore(limit.count(), true);
    period = limit.period();
  }

  Answer pace(Supplier<Answer> exchange, Cancellation cancellation) {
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
