package dev.ladle.job.task;

import dev.ladle.job.Result;
import dev.ladle.job.Task;
import dev.ladle.job.TaskContext;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;
import java.util.List;

/** Prints a line. */
@Kind(name = "log", group = "Flow", help = "Prints a message.")
public record LogTask(@Option(value = "What to print.", role = Option.Role.LINES) String message)
    implements Task {

  @Override
  public Result run(TaskContext context) {
    context.output(List.of(message));
    return Result.DONE;
  }

  @Override
  public boolean isInstant() {
    return true;
  }
}
