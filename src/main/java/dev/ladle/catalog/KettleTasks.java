package dev.ladle.catalog;

/** The tasks that imported Kettle files need. */
final class KettleTasks {
  static final List<Class<? extends Task>> ALL = List.of(PassTask.class, KettlePropertiesTask.class, KettleSqlTask.class, KettleFileTask.class, KettleScriptTask.class);

  private KettleTasks() {}
}
