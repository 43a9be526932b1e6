package dev.ladle.catalog;

import dev.ladle.job.Task;
import dev.ladle.job.task.PassTask;
import dev.ladle.kettle.step.KettleFileTask;
import dev.ladle.kettle.step.KettleFilesExistTask;
import dev.ladle.kettle.step.KettlePropertiesTask;
import dev.ladle.kettle.step.KettleScriptTask;
import dev.ladle.kettle.step.KettleSqlTask;
import java.util.List;

/** The tasks that imported Kettle files need. */
final class KettleTasks {
  static final List<Class<? extends Task>> ALL =
      List.of(
          PassTask.class,
          KettlePropertiesTask.class,
          KettleSqlTask.class,
          KettleFileTask.class,
          KettleFilesExistTask.class,
          KettleScriptTask.class);

  private KettleTasks() {}
}
