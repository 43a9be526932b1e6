package dev.ladle.catalog;

import dev.ladle.job.Task;
import java.util.List;

/** The tasks that reach other services. */
final class ServiceTasks {
  static final List<Class<? extends Task>> ALL = List.of();

  private ServiceTasks() {}
}
