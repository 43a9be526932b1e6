package dev.ladle.job;

import dev.ladle.core.Failure;
import dev.ladle.run.Place;
import dev.ladle.variable.Scope;
import dev.ladle.variable.Value;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A visit of a task that has not ended. */
final class Visit {
  final int number;
  final JobCall job;
  final TaskEntry task;

  /** The job's variables as they stood when it began. */
  final Scope scope;

  final ResultRows rows;

  /** What is under way, by iteration; a task without a loop has only 0. */
  final NavigableMap<Integer, Work> work = new TreeMap<>();

  @Nullable LoopFlow loop;

  /** Whether its loop's rows are being read, which takes a slot. */
  boolean opening;

  Visit(int number, JobCall job, TaskEntry task, JobFlow.Load load) {
    this.number = number;
    this.job = job;
    this.task = task;
    this.rows = load.rows();
    JobFlow.Trouble trouble = load.trouble();
    this.scope =
        trouble == null
            ? job.scope()
            : job.scope()
                .with(
                    Map.of(
                        "error.task", Value.ofText(trouble.task()),
                        "error.message", Value.ofText(trouble.message()),
                        "error.iterations", Value.ofText(trouble.iterations())));
    if (task.loop() == null) {
      work.put(0, new Work(this, 0));
    }
  }

  Place place() {
    return new Place(number, 0);
  }

  /** Its task's id, after those of its callers. */
  String path() {
    return job.caller == null ? task.id() : job.caller.visit.path() + "/" + task.id();
  }

  /** The nearest iteration that it runs inside, or 0. */
  int outerIteration() {
    Work caller = job.caller;
    return caller == null
        ? 0
        : caller.place.iteration() > 0 ? caller.place.iteration() : caller.visit.outerIteration();
  }

  boolean isExcused() {
    try {
      return task.allowsFailure(scope);
    } catch (Failure unreadable) {
      return false;
    }
  }
}
