package dev.ladle.job.task;

import dev.ladle.connection.file.FileStore;
import dev.ladle.job.Result;
import dev.ladle.job.Task;
import dev.ladle.job.TaskContext;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;
import org.jspecify.annotations.Nullable;

/** Checks for a file. */
@Kind(
    name = "file-exists",
    group = "Check",
    help = "Answers whether a file or folder exists, or a glob matches any file.")
public record FileExistsTask(
    @Option(value = "A path or a glob.", role = Option.Role.PATH) String path,
    @Option(
            value = "Where the files are, if not here.",
            role = Option.Role.CONNECTION,
            of = FileStore.class)
        @Nullable String connection)
    implements Task {

  @Override
  public Result run(TaskContext context) {
    FileStore store = context.connections().files(connection, context.files());
    boolean found = !path.isBlank() && (!store.list(path).isEmpty() || store.isFolder(path));
    return new Result.Answer(found, "no file matches '" + path + "'");
  }

  @Override
  public boolean isCheck() {
    return true;
  }
}
