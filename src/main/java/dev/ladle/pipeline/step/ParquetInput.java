package dev.ladle.pipeline.step;

import dev.ladle.connection.file.FileStore;
import dev.ladle.pipeline.Plan;
import dev.ladle.pipeline.Step;
import dev.ladle.pipeline.StepContext;
import dev.ladle.pipeline.format.SourceFile;
import dev.ladle.pipeline.sql.ParquetFiles;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;
import dev.ladle.yaml.Option.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Kind(
    name = "parquet-input",
    group = "Input",
    help = "Reads Parquet. Lists and structures become JSON.")
public record ParquetInput(
    @Option(value = SourceFile.PATH_HELP, role = Role.PATH) String path,
    @Option(SourceFile.FILE_COLUMN_HELP) @Nullable String fileColumn,
    @Option(value = SourceFile.CONNECTION_HELP, role = Role.CONNECTION, of = FileStore.class)
        @Nullable String connection)
    implements Step {

  @Override
  public Inputs inputs() {
    return Inputs.NONE;
  }

  @Override
  public Plan plan(StepContext context) {
    List<SourceFile> files = SourceFile.matching(context, connection, path);
    List<String> paths = files.stream().map(file -> file.local().toString()).toList();
    ParquetFiles read = ParquetFiles.of(context.sql(), paths);
    return (fileColumn == null
            ? read
            : read.naming(fileColumn, files.stream().map(SourceFile::name).toList()))
        .plan();
  }
}
