package dev.ladle.pipeline.runner;

import dev.ladle.core.Cancelled;
import dev.ladle.data.batch.Batch;
import dev.ladle.data.batch.Spool;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The bounded buffers from one step to its readers. A full one holds the step back, unless the
 * stream rejoins and another reader is starving: the full one may be waiting for that, so it
 * spills.
 */
final class Fanout {

  private static final int MOST_BATCHES = 16;

  private static final long MOST_WEIGHT = 3L * Batch.FULL_WEIGHT;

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
    private final Deque<Batch> batches = new ArrayDeque<>();
    private final Supplier<Spool> newSpool;
    private @Nullable Spool spool;
    private long weight;
    private boolean starving;
    private boolean left;

    private Buffer(Supplier<Spool> newSpool) {
      this.newSpool = newSpool;
    }

    private boolean isFull() {
      return batches.size() >= MOST_BATCHES
          || weight >= MOST_WEIGHT
          || (spool != null && spool.size() > 0);
    }

    void put(Batch batch) {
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
          spool.add(batch);
        } else {
          batches.add(batch);
          weight += batch.weight();
        }
        starving = false;
        Fanout.this.notifyAll();
      }
    }

    /** Whether rows are waiting for the reader, and more would have to. */
    boolean isBacklogged() {
      synchronized (Fanout.this) {
        return 2 * batches.size() > MOST_BATCHES || 2 * weight > MOST_WEIGHT;
      }
    }

    /** Whether {@link #take} would return at once. */
    boolean isReady() {
      synchronized (Fanout.this) {
        return ended || aborted || left || isFull() || !batches.isEmpty();
      }
    }

    /** The next rows; null after the last. Throws {@link Cancelled} if the reader has left. */
    @Nullable Batch take() {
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
        Batch batch = batches.poll();
        weight -= batch == null ? 0 : batch.weight();
        return batch == null && spool != null ? spool.pollBatch() : batch;
      }
    }

    /** What {@link #take} will give next. */
    @Nullable Batch peek() {
      synchronized (Fanout.this) {
        Batch batch = take();
        if (batch != null) {
          batches.addFirst(batch);
          weight += batch.weight();
        }
        return batch;
      }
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
