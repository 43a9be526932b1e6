package dev.ladle.job.task;

import dev.ladle.connection.database.Database;
import dev.ladle.job.Result;
import dev.ladle.job.Task;
import dev.ladle.job.TaskContext;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;

/** Checks for a table. */
@Kind(name = "table-exists", group = "Check", help = "Answers whether a table exists.")
public record TableExistsTask(
    @Option(value = "The database.", role = Option.Role.CONNECTION, of = Database.class)
        String connection,
    @Option(value = "The table's name.", role = Option.Role.TABLE) String table)
    implements Task {

  @Override
  public Result run(TaskContext context) {
    return new Result.Answer(
        context.connections().open(connection, Database.class).tableExists(table),
        "'" + connection + "' has no table " + table);
  }

  @Override
  public boolean isCheck() {
    return true;
  }
}
