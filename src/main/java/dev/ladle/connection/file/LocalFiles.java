package dev.ladle.connection.file;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Disk;
import dev.ladle.core.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * This machine's files, as a definition sees them.
 *
 * @param folder what relative paths start from
 * @param confined whether no path may leave that folder, as in the console
 */
public record LocalFiles(Path folder, boolean confined) implements FileStore {
  public LocalFiles {
    folder = folder.toAbsolutePath().normalize();
  }

  /** The files as a definition in another folder sees them. A workspace has just the one view. */
  public LocalFiles from(String other) {
    return confined ? this : new LocalFiles(folder.resolve(other), false);
  }

  /** The file that a path names, which need not exist. */
  public Path resolve(String path) {
    try {
      Path resolved = folder.resolve(path).normalize();
      if (confined && (Path.of(path).isAbsolute() || !isInside(resolved))) {
        throw new Failure(
            "the path '"
                + path
                + "' leaves the workspace's files; write one that is relative to them");
      }
      return resolved;
    } catch (InvalidPathException invalid) {
      throw new Failure("'" + path + "' is not a path: " + invalid.getReason(), invalid);
    } catch (IOException unreadable) {
      throw Failure.of("cannot reach " + path, unreadable);
    }
  }

  private boolean isInside(Path path) throws IOException {
    Path existing = path;
    while (existing.startsWith(folder) && !Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
      existing = Disk.folderOf(existing);
    }
    return path.startsWith(folder)
        && (!existing.startsWith(folder) || existing.toRealPath().startsWith(folder.toRealPath()));
  }

  /** A file whose name is just the pattern, such as "sales [1].csv", is taken as it is. */
  @Override
  public List<FileEntry> list(String pattern) {
    try {
      Optional<Glob> glob = Glob.of(pattern);
      boolean wild = pattern.contains("*") || pattern.contains("?");
      if (!wild && Files.isRegularFile(resolve(pattern))) {
        return List.of(entry(pattern));
      }
      return glob.isPresent() ? matches(glob.get()) : List.of();
    } catch (IOException unreadable) {
      throw Failure.of("cannot list " + pattern, unreadable);
    } catch (UncheckedIOException unreadable) {
      throw Failure.of("cannot list " + pattern, Objects.requireNonNull(unreadable.getCause()));
    }
  }

  private List<FileEntry> matches(Glob glob) throws IOException {
    Path top = resolve(glob.folder());
    if (!Files.isDirectory(top)) {
      return List.of();
    }
    Path real = top.toRealPath();
    List<FileEntry> found = new ArrayList<>();
    try (Stream<Path> paths = Files.walk(real, glob.depth())) {
      for (Iterator<Path> each = paths.iterator(); each.hasNext(); ) {
        Path file = each.next();
        String path =
            glob.folder()
                + real.relativize(file).toString().replace(java.io.File.separatorChar, '/');
        if (glob.matches(path) && Files.isRegularFile(file)) {
          found.add(entry(path));
        }
      }
    }
    found.sort(Comparator.comparing(FileEntry::path));
    return found;
  }

  private FileEntry entry(String path) throws IOException {
    Path file = resolve(path);
    return new FileEntry(path, Files.size(file), Files.getLastModifiedTime(file).toInstant());
  }

  @Override
  public Path fetch(String path, Path scratch, Cancellation cancellation) {
    return resolve(path);
  }

  @Override
  public String test() {
    return "this machine's files";
  }

  @Override
  public void close() {}
}
