package dev.ladle.pipeline.commit;

import dev.ladle.core.Disk;
import dev.ladle.core.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Sends a growing file to the disk while it is written, so that its commit waits for little. */
final class EarlySync implements AutoCloseable {
  private static final long TICK_MILLIS = 100;
  private static final long LEAST_BYTES = 16 << 20;

  private final Path file;
  private final Future<?> ticks;
  private CompletableFuture<?> last = CompletableFuture.completedFuture(null);
  private long synced;
  private boolean closed;

  EarlySync(Path file) {
    this.file = file;
    ticks =
        Threads.timer()
            .scheduleWithFixedDelay(this::tick, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  private synchronized void tick() {
    if (!closed && last.isDone()) {
      last = last.thenRunAsync(this::syncIfGrown, Threads.pool());
    }
  }

  private void syncIfGrown() {
    long size = file.toFile().length();
    try {
      if (size - synced >= LEAST_BYTES) {
        synced = size;
        Disk.sync(file);
      }
    } catch (NoSuchFileException replaced) {
      // Its writer is starting it afresh.
    } catch (IOException failed) {
      throw new UncheckedIOException(failed);
    }
  }

  /** Stops, and throws what an early sync met: the system reports a failed write only once. */
  void finish() throws IOException {
    close();
    try {
      last.join();
    } catch (CompletionException failed) {
      if (failed.getCause() instanceof UncheckedIOException cause) {
        throw cause.getCause();
      }
      throw failed;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    ticks.cancel(false);
  }
}
