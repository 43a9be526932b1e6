package dev.ladle.catalog;

/** The steps that need no other system. */
final class CoreSteps {
  static final List<Class<? extends Step>> ALL =
      List.of(
          CsvInput.class, ExcelInput.class, JsonInput.class, XmlInput.class, ParquetInput.class, FixedWidthInput.class, Rows.class, Generate.class, FilesInput.class,
          CacheInput.class, ResultInput.class, Filter.class, Compute.class, Select.class, Sort.class, Distinct.class, Group.class, Switch.class, Validate.class, Pivot.class,
          Unpivot.class, Split.class, Sequence.class, Limit.class, Script.class, Lookup.class, Join.class, SqlStep.class, PipelineStep.class, CsvOutput.class,
          ExcelOutput.class, JsonOutput.class, ParquetOutput.class, CacheOutput.class, ResultOutput.class, VariablesOutput.class, Log.class);

  private CoreSteps() {}
}
