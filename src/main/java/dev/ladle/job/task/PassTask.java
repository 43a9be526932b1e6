package dev.ladle.job.task;

import dev.ladle.job.Result;
import dev.ladle.job.Task;
import dev.ladle.job.TaskContext;
import dev.ladle.yaml.Kind;

/** Does nothing. */
@Kind(
    name = "pass",
    group = "Flow",
    help = "Does nothing, and succeeds: a place for hops to meet or to end.")
public record PassTask() implements Task {
  @Override
  public Result run(TaskContext context) {
    return Result.DONE;
  }

  @Override
  public boolean isInstant() {
    return true;
  }
}
