package dev.ladle.job.task;

import dev.ladle.core.Failure;
import dev.ladle.job.Result;
import dev.ladle.job.Task;
import dev.ladle.job.TaskContext;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;

/** Fails on purpose. */
@Kind(name = "fail", group = "Flow", help = "Fails with a message.")
public record FailTask(
    @Option(value = "The error.", byDefault = "failed on purpose", role = Option.Role.LINES)
        String message)
    implements Task {

  @Override
  public Result run(TaskContext context) {
    throw new Failure(message);
  }

  @Override
  public boolean isInstant() {
    return true;
  }
}
