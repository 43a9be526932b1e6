package dev.ladle.catalog;

/** The steps that read and write tables. */
final class TableSteps {
  static final List<Class<? extends Step>> ALL = List.of(TableInput.class, TableOutput.class, TableLookup.class, TableDelete.class, TableSql.class);

  private TableSteps() {}
}
