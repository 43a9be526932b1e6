package dev.ladle.connection.file;

import dev.ladle.connection.Client;
import dev.ladle.core.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A place that holds files. Paths use "/". */
public interface FileStore extends Client {
  /** The file that a path names, with no wildcards. */
  Optional<FileEntry> find(String path);

  /** The files that match a glob, in any order. */
  List<FileEntry> matches(Glob glob, String pattern);

  /**
   * The files that a path or {@link Glob} matches, in name order; perhaps none. A file whose name
   * is just the pattern, such as "sales [1].csv", is taken as it is.
   */
  default List<FileEntry> list(String pattern) {
    boolean wild = pattern.contains("*") || pattern.contains("?");
    Optional<FileEntry> named = wild ? Optional.empty() : find(pattern);
    Optional<Glob> glob = Glob.of(pattern);
    if (named.isPresent() || glob.isEmpty()) {
      return named.stream().toList();
    }
    return matches(glob.get(), pattern).stream()
        .sorted(Comparator.comparing(FileEntry::path))
        .toList();
  }

  boolean isFolder(String path);

  /** One name for every spelling of a path. */
  String identity(String path);

  /** A local file with this one's bytes: itself, or a copy made in {@code scratch}. */
  Path fetch(String path, Path scratch, Cancellation cancellation);

  /** Gives a file new content at one stroke, and makes any folders that it needs. */
  void put(Path content, String path, Cancellation cancellation);

  /** Gives a file a path that is free. False if it must be copied there instead. */
  boolean rename(String from, String to);

  /** Deletes a file, if it is there. */
  void delete(String path);

  /** Makes a folder and those above it, where the store has folders. */
  void makeFolder(String path);

  static void copy(InputStream from, OutputStream to, Cancellation cancellation)
      throws IOException {
    byte[] buffer = new byte[256 << 10];
    for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
      cancellation.check();
      to.write(buffer, 0, count);
    }
  }
}
