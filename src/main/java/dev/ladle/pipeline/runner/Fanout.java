package dev.ladle.pipeline.runner;

import dev.ladle.core.Cancelled;
import dev.ladle.data.Row;
import dev.ladle.data.Spool;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The bounded buffers from one step to its readers. A full one holds the step back, unless the
 * stream rejoins and another reader is starving: the full one may be waiting for that, so it
 * spills.
 */
final class Fanout {
  /** DuckDB's vector size. */
  static final int BATCH_ROWS = 2048;

  static final long BATCH_WEIGHT = 1 << 20;
  private static final int MOST_BATCHES = 4;

  private final List<Buffer> buffers = new ArrayList<>();
  private final BooleanSupplier rejoining;
  private boolean rejoins;
  private final Runnable whenUnread;
  private boolean ended;
  private boolean aborted;

  /**
   * @param whenUnread run once the last reader has left
   */
  Fanout(BooleanSupplier rejoining, Runnable whenUnread) {
    this.rejoining = rejoining;
    this.whenUnread = whenUnread;
  }

  synchronized Buffer add(Supplier<Spool> spool) {
    Buffer buffer = new Buffer(spool);
    buffers.add(buffer);
    rejoins = rejoining.getAsBoolean();
    return buffer;
  }

  /** No more rows will come. */
  synchronized void end() {
    ended = true;
    notifyAll();
  }

  /** Makes every call, waiting or later, throw {@link Cancelled}. */
  synchronized void abort() {
    aborted = true;
    notifyAll();
  }

  /** How full the fullest buffer is, from 0 to 100; null if there is none. */
  synchronized @Nullable Integer fill() {
    return buffers.stream()
        .map(buffer -> buffer.isFull() ? 100 : 100 * buffer.batches.size() / MOST_BATCHES)
        .max(Integer::compare)
        .orElse(null);
  }

  private void checkAborted() {
    if (aborted) {
      throw new Cancelled();
    }
  }

  /** The rows on their way to one reader. */
  final class Buffer {
    private final Deque<List<Row>> batches = new ArrayDeque<>();
    private final Supplier<Spool> newSpool;
    private @Nullable Spool spool;
    private boolean starving;
    private boolean left;

    private Buffer(Supplier<Spool> newSpool) {
      this.newSpool = newSpool;
    }

    private boolean isFull() {
      return batches.size() >= MOST_BATCHES || (spool != null && spool.size() > 0);
    }

    void put(List<Row> batch) {
      synchronized (Fanout.this) {
        while (!aborted
            && !left
            && isFull()
            && !(rejoins && buffers.stream().anyMatch(other -> other.starving))) {
          pause();
        }
        checkAborted();
        if (left) {
          return;
        }
        if (isFull()) {
          spool = spool == null ? newSpool.get() : spool;
          batch.forEach(spool::add);
        } else {
          batches.add(batch);
        }
        starving = false;
        Fanout.this.notifyAll();
      }
    }

    /** Whether {@link #take} would return at once. */
    boolean isReady() {
      synchronized (Fanout.this) {
        return ended || aborted || left || isFull() || !batches.isEmpty();
      }
    }

    /** The next rows; none after the last. Throws {@link Cancelled} if the reader has left. */
    List<Row> take() {
      synchronized (Fanout.this) {
        while (!isReady()) {
          if (!starving) {
            starving = true;
            Fanout.this.notifyAll();
          }
          pause();
        }
        starving = false;
        if (aborted || left) {
          throw new Cancelled();
        }
        Fanout.this.notifyAll();
        return batches.isEmpty() ? unspool() : batches.remove();
      }
    }

    private List<Row> unspool() {
      List<Row> batch = new ArrayList<>();
      long weight = 0;
      while (spool != null
          && spool.size() > 0
          && batch.size() < BATCH_ROWS
          && weight < BATCH_WEIGHT) {
        Row row = Objects.requireNonNull(spool.poll());
        weight += row.weight();
        batch.add(row);
      }
      return batch;
    }

    /** The reader wants no more. */
    void leave() {
      boolean last;
      synchronized (Fanout.this) {
        boolean wasReading = !left;
        left = true;
        starving = false;
        batches.clear();
        last = wasReading && !ended && buffers.stream().allMatch(buffer -> buffer.left);
        Fanout.this.notifyAll();
      }
      if (last) {
        whenUnread.run();
      }
    }

    @SuppressWarnings("WaitNotInLoop") // Both callers loop.
    private void pause() {
      try {
        Fanout.this.wait();
      } catch (InterruptedException interrupted) {
        Thread.currentThread().interrupt();
        throw new Cancelled();
      }
    }
  }
}
