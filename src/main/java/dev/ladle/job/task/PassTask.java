package dev.ladle.job.task;

/** Does nothing. */
@Kind(name = "pass", group = "Flow", help = "Does nothing, and succeeds: a place for hops to meet or to end.")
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
