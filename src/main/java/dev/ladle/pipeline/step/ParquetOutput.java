package dev.ladle.pipeline.step;

import dev.ladle.yaml.Option.Role;

@Kind(name = "parquet-output", group = "Output", help = "Writes Parquet. An append writes the whole file anew.")
public record ParquetOutput(
    @Option(value = PATH_HELP, role = Role.PATH) String path,
    @Option(MODE_HELP) FileWriting.Mode mode,
    @Option(value = SourceFile.CONNECTION_HELP, role = Role.CONNECTION, of = FileStore.class) @Nullable String connection)
    implements FileOutput {

  @Override
  public Plan plan(StepContext context) throws IOException {
    FileWriting merge = new FileWriting.Merge((existing, added, merged) -> ParquetFiles.of(context.sql(), List.of(existing.toString(), added.toString())).copyTo(merged, context.sql(), context.cancellation()));
    return ParquetFiles.writer(context.input(), stage(context, merge));
  }
}
