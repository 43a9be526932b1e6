package dev.ladle.job;

import dev.ladle.core.Failure;
import dev.ladle.run.Place;
import dev.ladle.variable.Scope;
import dev.ladle.variable.Value;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An iteration, or a task without a loop, from its first attempt to its end. */
final class Work {
  final Visit visit;
  final Place place;
  int attempt;
  int failures;
  Instant started = Instant.EPOCH;

  /** Whether an attempt holds a slot. */
  boolean running;

  /** The job that its attempt waits for. */
  @Nullable JobCall called;

  /** Why its attempt was stopped, if that was for taking too long. */
  @Nullable String overdue;

  Work(Visit visit, int iteration) {
    this.visit = visit;
    this.place = new Place(visit.number, iteration);
  }

  Map<String, Value> row() {
    return visit.loop == null ? Map.of() : visit.loop.table().iteration(place.iteration());
  }

  /** Its variables, or a {@link Failure}. */
  Scope scope() {
    return visit.task.scope(
        visit.job.definition.declarations(), visit.scope, place.iteration(), row());
  }

  /** Limits that cannot be read have failed the attempt already, and allow no other. */
  TaskLimits limits() {
    try {
      return visit.task.limits(scope());
    } catch (Failure unreadable) {
      return TaskLimits.NONE;
    }
  }

  void setRunning(boolean now) {
    if (running != now) {
      running = now;
      visit.job.occupy(now ? 1 : -1);
    }
  }
}
