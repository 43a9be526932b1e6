package dev.ladle.job.task;

import dev.ladle.job.Result;
import dev.ladle.job.Task;
import dev.ladle.job.TaskContext;
import dev.ladle.variable.SqlSyntax;
import dev.ladle.variable.Template;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;
import java.time.ZoneId;

/** Checks a condition on variables. */
@Kind(
    name = "condition",
    group = "Check",
    help = "Answers whether an SQL condition is true. NULL is false.")
public record ConditionTask(
    @Option(value = "The condition, such as ${count} > 0.", role = Option.Role.EXPRESSION)
        Template where)
    implements Task {

  @Override
  public Result run(TaskContext context) {
    String condition = where.sql(SqlSyntax.DUCKDB);
    ZoneId zone = context.scope().base().getZone();
    return new Result.Answer(
        context.setup().host().sql().holds(condition, zone, context.cancellation()),
        condition + " is not true");
  }

  @Override
  public boolean isCheck() {
    return true;
  }
}
