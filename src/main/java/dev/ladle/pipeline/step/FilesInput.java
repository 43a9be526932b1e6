package dev.ladle.pipeline.step;

import dev.ladle.yaml.Option.Role;

@Kind(name = "files-input", group = "Input", help = "One row a file, with its path, name, size and modified time. There may be none.")
public record FilesInput(
    @Option(value = "A glob, such as in/*.csv.", role = Role.PATH) String path,
    @Option(value = SourceFile.CONNECTION_HELP, role = Role.CONNECTION, of = FileStore.class) @Nullable String connection)
    implements Step {

  @Override
  public Inputs inputs() {
    return Inputs.NONE;
  }

  @Override
  public Plan plan(StepContext context) {
    List<FileEntry> files = context.connections().files(connection, context.files()).list(path);
    return new Plan.Java(FileEntry.COLUMNS, FileEntry.COLUMNS, flow -> files.forEach(file -> flow.emit(file.row())));
  }
}
