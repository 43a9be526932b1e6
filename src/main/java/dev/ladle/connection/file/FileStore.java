package dev.ladle.connection.file;

import dev.ladle.connection.Client;
import dev.ladle.core.Cancellation;
import java.nio.file.Path;
import java.util.List;

/** A place that holds files. Paths use "/". */
public interface FileStore extends Client {
  /** The files that a path or {@link Glob} matches, in name order; perhaps none. */
  List<FileEntry> list(String pattern);

  /** A local file with this one's bytes: itself, or a copy made in {@code scratch}. */
  Path fetch(String path, Path scratch, Cancellation cancellation);
}
