package dev.ladle.core;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A request to stop. Work polls it, or registers what ends a blocking call. */
public final class Cancellation {
  /** Undoes {@link #onCancel}. */
  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }

  private final CountDownLatch requested = new CountDownLatch(1);
  private final Set<Runnable> actions = ConcurrentHashMap.newKeySet();

  public void cancel() {
    requested.countDown();
    for (Runnable action : List.copyOf(actions)) {
      if (actions.remove(action)) {
        action.run();
      }
    }
  }

  public boolean isCancelled() {
    return requested.getCount() == 0;
  }

  /** Throws {@link Cancelled} if a stop was requested. */
  public void check() {
    if (isCancelled()) {
      throw new Cancelled();
    }
  }

  /**
   * Runs the action once on cancelling, or now if that has happened. It must not throw or block.
   */
  public Registration onCancel(Runnable action) {
    actions.add(action);
    if (isCancelled() && actions.remove(action)) {
      action.run();
    }
    return () -> actions.remove(action);
  }

  /** Waits, or throws {@link Cancelled} as soon as a stop is requested. */
  public void sleep(Duration duration) {
    try {
      if (requested.await(duration.toMillis(), TimeUnit.MILLISECONDS)) {
        throw new Cancelled();
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new Cancelled();
    }
  }
}
