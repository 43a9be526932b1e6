package dev.ladle.pipeline.runner;

import dev.ladle.core.Cancellation;
import dev.ladle.data.Column;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.data.Spool;
import dev.ladle.pipeline.Flow;
import dev.ladle.pipeline.Plan;
import dev.ladle.pipeline.Step;
import dev.ladle.pipeline.graph.Stage;
import dev.ladle.pipeline.graph.StepGraph.Source;
import dev.ladle.pipeline.sql.Relation;
import dev.ladle.run.StepCount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * A stage while it runs: its plan, its counts, and the buffers that its rows come from and go to.
 */
final class Station implements Flow {
  private static final long MOST_DELAY = TimeUnit.MILLISECONDS.toNanos(50);

  private static final class Outlet {
    final List<Fanout.Buffer> buffers = new ArrayList<>();
    List<Row> pending = new ArrayList<>();
    long weight;
  }

  private static final class Intake {
    final Fanout.Buffer buffer;
    Iterator<Row> batch = Collections.emptyIterator();

    Intake(Fanout.Buffer buffer) {
      this.buffer = buffer;
    }
  }

  final Stage stage;
  final Cancellation cancellation = new Cancellation();
  final LongAdder rows = new LongAdder();
  final LongAdder misses = new LongAdder();
  boolean maySkipLines;
  private final AtomicLong errors = new AtomicLong();
  private final Ledger ledger;
  private final Fanout fanout;
  private final Map<String, Outlet> outlets = new HashMap<>();
  private final Outlet main = new Outlet();
  private final Map<Integer, Intake> intakes = new HashMap<>();
  private @Nullable Plan plan;
  private @Nullable String firstError;
  private long taken;
  private long given;
  private long flushedAt = System.nanoTime();
  private volatile boolean missed;

  Station(Stage stage, Ledger ledger) {
    this.stage = stage;
    this.ledger = ledger;
    boolean writes = stage.step().effect() == Step.Effect.WRITES;
    fanout = new Fanout(stage::rejoins, writes ? () -> {} : cancellation::cancel);
    outlets.put(Source.MAIN, main);
  }

  void planned(Plan made) {
    plan = made;
    missed = made instanceof Plan.Sql sql && sql.relation().marks().contains(Relation.Mark.MISS);
  }

  Plan plan() {
    return Objects.requireNonNull(plan);
  }

  /** The columns that leave by an outlet. */
  Columns columns(String outlet, Columns input) {
    if (!outlet.equals(Source.ERRORS)) {
      return plan() instanceof Plan.Java java
          ? java.columns()
          : plan() instanceof Plan.Sql sql ? sql.relation().columns() : input;
    }
    List<Column> columns = new ArrayList<>(errorColumns(input).list());
    columns.replaceAll(
        column ->
            column.name().equalsIgnoreCase("error")
                ? new Column("earlier_error", column.type())
                : column);
    columns.add(new Column("error", ColumnType.TEXT));
    return new Columns(columns);
  }

  /** Whether it reads a file that is known to hold no bad row. */
  boolean isProvenGood() {
    return maySkipLines && plan instanceof Plan.Sql;
  }

  private Columns errorColumns(Columns input) {
    if (isProvenGood()) {
      return columns(Source.MAIN, input).asText();
    }
    return plan() instanceof Plan.Java java ? java.errorColumns() : input;
  }

  /** Lays a buffer from one of this station's outlets to one of a reader's inputs. */
  void connect(String outlet, Station reader, int input, Columns columns) {
    Fanout.Buffer buffer = fanout.add(() -> ledger.own(new Spool(columns, ledger::scratch)));
    outlets.computeIfAbsent(outlet, unused -> new Outlet()).buffers.add(buffer);
    reader.intakes.put(input, new Intake(buffer));
  }

  /** Gives it an input that has no rows. */
  void connectNothing(int input) {
    Fanout none = new Fanout(() -> false, () -> {});
    none.end();
    intakes.put(input, new Intake(none.add(() -> new Spool(Columns.NONE, ledger::scratch))));
  }

  /** The buffer of an input; null where that is fused with this stage. */
  Fanout.@Nullable Buffer intake(int input) {
    Intake intake = intakes.get(input);
    return intake == null ? null : intake.buffer;
  }

  /** Whether some of its rows come through a buffer. */
  boolean isFed() {
    return !intakes.isEmpty();
  }

  void leaveInputs() {
    intakes.values().forEach(intake -> intake.buffer.leave());
  }

  void abort() {
    fanout.abort();
    cancellation.cancel();
  }

  @Override
  public @Nullable Row next(int input) {
    Intake intake = Objects.requireNonNull(intakes.get(input));
    if (!intake.batch.hasNext()) {
      if (!intake.buffer.isReady()) {
        flush();
      }
      intake.batch = intake.buffer.take().iterator();
      if (!intake.batch.hasNext()) {
        return null;
      }
    }
    cancellation.check();
    taken++;
    return intake.batch.next();
  }

  @Override
  public void emit(Row row) {
    rows.increment();
    given++;
    send(main, row);
  }

  @Override
  public void emit(String outlet, Row row) {
    if (!outlet.equals("rejected")) {
      rows.increment();
    }
    given++;
    send(outlets.get(outlet), row);
  }

  /** Notes a good row that goes nowhere. */
  void drop() {
    given++;
  }

  private void send(@Nullable Outlet outlet, Row row) {
    cancellation.check();
    if (outlet == null || outlet.buffers.isEmpty()) {
      return;
    }
    outlet.pending.add(row);
    outlet.weight += row.weight();
    int size = outlet.pending.size();
    // Asking the time is not free, so a fast step does it for every 64th row.
    boolean late = (size < 64 || size % 64 == 0) && System.nanoTime() - flushedAt > MOST_DELAY;
    if (size >= Fanout.BATCH_ROWS || outlet.weight >= Fanout.BATCH_WEIGHT || late) {
      flush();
    }
  }

  @Override
  public void flush() {
    for (Outlet outlet : outlets.values()) {
      if (!outlet.pending.isEmpty()) {
        List<Row> batch = outlet.pending;
        outlet.pending = new ArrayList<>();
        outlet.weight = 0;
        outlet.buffers.forEach(buffer -> buffer.put(batch));
      }
    }
    flushedAt = System.nanoTime();
  }

  @Override
  public void miss() {
    missed = true;
    misses.increment();
  }

  @Override
  public void reject(Row row, String reason) {
    reject(row, reason, Columns.NONE);
  }

  void reject(Row row, String reason, Columns input) {
    String error = ledger.record(stage.id(), errorColumns(input), row, reason);
    long count = errors.incrementAndGet();
    if (!stage.toleratesBadRows()) {
      throw new StepFailure("step '" + stage.id() + "': " + error, true);
    }
    Long most = stage.maxErrors();
    if (most != null && count >= most) {
      throw new StepFailure(
          "step '%s' reached its max-errors of %d at: %s".formatted(stage.id(), most, error), true);
    }
    firstError = firstError == null ? error : firstError;
    @Nullable Object[] cells = Arrays.copyOf(row.cells(), row.size() + 1);
    cells[row.size()] = error;
    send(outlets.get(Source.ERRORS), row.with(cells));
  }

  /** Sends on the last rows, once the step has put out all of them. */
  void finish() {
    if (firstError != null && stage.maxErrors() == null && given == 0 && taken <= errors.get()) {
      throw new StepFailure(
          "step '" + stage.id() + "': every row was bad; the first: " + firstError, true);
    }
    flush();
    fanout.end();
  }

  StepCount count(boolean running) {
    return new StepCount(
        stage.id(),
        rows.sum(),
        errors.get(),
        missed ? misses.sum() : null,
        running ? fanout.fill() : null);
  }
}
