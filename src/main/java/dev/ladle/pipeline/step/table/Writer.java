package dev.ladle.pipeline.step.table;

import dev.ladle.connection.database.RowFeed;
import dev.ladle.connection.database.TableWrite;
import dev.ladle.connection.database.Transaction;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.data.batch.Spool;
import dev.ladle.pipeline.Flow;
import dev.ladle.pipeline.StepContext;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One step's part in a connection's transaction. */
final class Writer {
  private final Writers writers;
  private final ConnectionTarget target;
  private final StepContext context;
  private final Columns columns;
  private final Change change;
  private final CompletableFuture<Boolean> provided = new CompletableFuture<>();
  private final CompletableFuture<Boolean> arrived = new CompletableFuture<>();
  private final CompletableFuture<Boolean> done = new CompletableFuture<>();

  Writer(
      Writers writers,
      ConnectionTarget target,
      StepContext context,
      Columns columns,
      Change change) {
    this.writers = writers;
    this.target = target;
    this.context = context;
    this.columns = columns;
    this.change = change;
  }

  /** Completes when its table exists. */
  CompletableFuture<Boolean> provided() {
    return provided;
  }

  /** Completes when it needs no more input before it writes. */
  CompletableFuture<Boolean> arrived() {
    return arrived;
  }

  CompletableFuture<Boolean> done() {
    return done;
  }

  boolean isRead() {
    return context.isRead();
  }

  String table() {
    return change.table();
  }

  /** Appends that expect duplicates could wait for each other's keys, so those take the lock. */
  boolean needsNoLock() {
    TableWrite write = change.write();
    return write != null && write.mode() == TableWrite.Mode.APPEND && !context.toleratesBadRows();
  }

  void run(Flow flow) {
    try (var unused = context.cancellation().onCancel(writers.cancellation()::cancel)) {
      TableWrite write = change.write();
      if (write != null) {
        target.database().provide(write, context::note, writers.cancellation());
      }
      provided.complete(true);
      Supplier<@Nullable Row> rows = flow::next;
      if (!target.streams()) {
        Spool spool = context.spool(columns);
        for (Row row; !context.inputs().isEmpty() && (row = flow.next()) != null; ) {
          spool.add(row);
        }
        rows = spool::poll;
      }
      arrived.complete(true);
      Transaction transaction = writers.enter(this, target);
      if (transaction.isRedundant()) {
        context.note("another attempt has committed this work, so nothing is written");
        passOn(rows, flow);
      } else {
        change.work().accept(transaction, new Feed(flow, rows));
      }
      done.complete(true);
    }
  }

  static void passOn(StepContext context, Flow flow) {
    if (!context.inputs().isEmpty()) {
      passOn(flow::next, flow);
    }
  }

  private static void passOn(Supplier<@Nullable Row> rows, Flow flow) {
    for (Row row; (row = rows.get()) != null; ) {
      flow.emit(row);
    }
  }

  private final class Feed implements RowFeed {
    private final Flow flow;
    private final Spool again = context.spool(columns);
    private Supplier<@Nullable Row> rows;

    Feed(Flow flow, Supplier<@Nullable Row> rows) {
      this.flow = flow;
      this.rows = rows;
    }

    @Override
    public @Nullable Row next() {
      return rows.get();
    }

    @Override
    public void written(Row row) {
      flow.emit(row);
    }

    @Override
    public void reject(Row row, String reason) {
      flow.reject(row, reason);
    }

    @Override
    public void unmatched(Row row) {
      if (change.allowUnmatched()) {
        flow.miss();
        return;
      }
      String key =
          Matches.describe(row, columns, Objects.requireNonNull(change.write()).keyPlaces());
      flow.reject(
          row,
          key
              + " matches no row of the table; use mode: upsert to add it, or allow-unmatched: true"
              + " to leave it out");
    }

    @Override
    public void putBack(Row row) {
      again.add(row);
    }

    @Override
    public void rewind() {
      rows = again::poll;
    }
  }
}
