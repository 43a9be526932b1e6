package dev.ladle.pipeline.commit;

import dev.ladle.connection.file.LocalFiles;
import dev.ladle.core.Failure;
import dev.ladle.pipeline.StepContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a step writes a file, so that the file changes only when the pipeline commits. */
public final class FileOutputs {
  private FileOutputs() {}

  /** A local file for the step to write whole. Call it while planning. */
  public static Path stage(
      StepContext context, @Nullable String connection, String path, FileWriting writing)
      throws IOException {
    if (!(context.connections().files(connection, context.files()) instanceof LocalFiles files)) {
      throw new Failure("the connection '" + connection + "' cannot be written to");
    }
    String name = "the file " + context.commit().shown(files.resolve(path));
    if (context.commit().hasLanded(name)) {
      return Files.createTempFile(context.scratch(), "landed", null);
    }
    Commit commit = context.commit();
    LocalFileTarget fresh =
        new LocalFileTarget(
            path,
            files.resolve(path),
            writing,
            commit.keyOf(name),
            commit.isDurable(),
            context.cancellation());
    if (!commit.target(name, LocalFileTarget.class, () -> fresh).equals(fresh)) {
      throw new Failure(
          "another step writes " + path + " too; have one step read both, as in from: [a, b]");
    }
    return fresh.staged();
  }
}
