package dev.ladle.pipeline.commit;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Disk;
import dev.ladle.core.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A file on this machine, written under a hidden name beside it. */
final class LocalFileTarget implements FileTarget {
  private static final Duration ABANDONED_AFTER = Duration.ofDays(1);
  private static final Set<Path> SWEPT = ConcurrentHashMap.newKeySet();

  private final String shown;
  private final Path target;
  private final FileWriting writing;
  private final String key;
  private final boolean durable;
  private boolean kept;
  private final Cancellation cancellation;
  private Path staged;
  private @Nullable EarlySync early;
  private @Nullable FileChange change;
  private @Nullable Intent intent;
  private int trailer;

  LocalFileTarget(
      String shown,
      Path path,
      FileWriting writing,
      String key,
      boolean durable,
      Cancellation cancellation)
      throws IOException {
    if (shown.isBlank()
        || shown.endsWith("/")
        || (Files.exists(path) && !Files.isRegularFile(path))) {
      throw new Failure("cannot write '" + shown + "': it is a folder or device, not a file");
    }
    this.shown = shown;
    this.target = Files.exists(path) ? path.toRealPath() : path;
    this.writing = writing;
    this.key = key;
    this.durable = durable;
    this.cancellation = cancellation;
    // Missing folders are made only once the pipeline has succeeded.
    Path folder = Disk.folderOf(target);
    while (!Files.exists(folder)) {
      folder = Disk.folderOf(folder);
    }
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new Failure(
          "cannot write "
              + shown
              + ": "
              + folder.getFileName()
              + " is not a folder that may be written to");
    }

    staged = folder.resolve(hiddenName());
    sweep(folder);
  }

  private String hiddenName() {
    return ".ladle-" + key + (durable || kept ? ".staged" : ".tmp");
  }

  /** Deletes what killed command-line runs left behind with no record. */
  private void sweep(Path folder) throws IOException {
    if (durable || !SWEPT.add(folder)) {
      return;
    }
    // Cutting off a torn append takes its staged file, so that comes first.
    FileChange.repairAll(folder);
    try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(folder, ".ladle-*.tmp")) {
      for (Path leftover : leftovers) {
        java.io.File file = leftover.toFile();
        if (Instant.ofEpochMilli(file.lastModified())
            .plus(ABANDONED_AFTER)
            .isBefore(Instant.now())) {
          file.delete();
        }
      }
    }
  }

  @Override
  public Path staged() {
    return staged;
  }

  @Override
  public boolean appends() {
    return !(writing instanceof FileWriting.Replace);
  }

  @Override
  public List<Path> keepUntilSettled() {
    kept = true;
    return hiddenFiles();
  }

  void syncEarly() {
    early = new EarlySync(staged);
  }

  private Path mergedName() {
    return target.resolveSibling(hiddenName().replace(".ladle-", ".ladle-merged-"));
  }

  /** Every name that its hidden file can come to have. */
  List<Path> hiddenFiles() {
    return List.of(staged, target.resolveSibling(hiddenName()), mergedName());
  }

  @Override
  public Intent prepare() {
    try {
      if (early != null) {
        early.finish();
      }
      Files.createDirectories(Disk.folderOf(target));
      staged =
          Files.move(staged, target.resolveSibling(hiddenName()), StandardCopyOption.ATOMIC_MOVE);
      change = FileChange.lock(target, cancellation);
      intent = decide(Files.exists(target) && Files.size(target) > 0);
      // Otherwise a loss of power could leave the new name on a file with nothing in it.
      Disk.sync(staged);
      if (durable) {
        Disk.syncFolder(Disk.folderOf(staged));
      }
      return intent;
    } catch (IOException failed) {
      throw Failure.of("cannot write " + shown, failed);
    }
  }

  private Intent decide(boolean exists) throws IOException {
    if (writing instanceof FileWriting.Lines lines) {
      if (exists) {
        lines.inspector().inspect(target);
      }
      if (!exists || endsWith(lines.newline())) {
        return new Intent.Append(
            staged.toString(), target.toString(), lines.header(), Intent.version(target));
      }
      merge(
          (existing, added, merged) -> {
            joinLines(lines, merged);
            return 0;
          });
    } else if (exists && writing instanceof FileWriting.Merge merge) {
      merge(merge.merger());
    }
    return new Intent.Rename(
        staged.toString(), target.toString(), appends(), Intent.version(target));
  }

  private boolean endsWith(byte[] newline) throws IOException {
    // A CRLF file may be given LF lines, so only the last byte or two count.
    int length =
        Math.min(
            newline.length,
            newline.length > 0 && newline[0] * newline[newline.length - 1] == 0 ? 2 : 1);
    try (InputStream in = Files.newInputStream(target)) {
      in.skipNBytes(Math.max(0, Files.size(target) - length));
      return Arrays.equals(
          in.readAllBytes(), Arrays.copyOfRange(newline, newline.length - length, newline.length));
    }
  }

  private void joinLines(FileWriting.Lines lines, Path merged) throws IOException {
    try (OutputStream out = Files.newOutputStream(merged);
        InputStream added = Files.newInputStream(staged)) {
      Files.copy(target, out);
      out.write(lines.newline());
      added.skipNBytes(lines.header());
      added.transferTo(out);
    }
  }

  private void merge(FileWriting.Merger merger) throws IOException {
    Path merged = mergedName();
    try {
      trailer = merger.merge(target, staged, merged);
      Files.move(merged, staged, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(merged);
    }
  }

  @Override
  public void commit() throws IOException {
    FileChange held = Objects.requireNonNull(change);
    if (intent instanceof Intent.Append append) {
      held.append(staged, append.header());
    } else if (trailer > 0) {
      held.extend(staged, trailer);
    } else {
      held.replace(staged);
    }
  }

  @Override
  public void abandon() {
    try {
      if (change != null) {
        change.close();
      }
    } catch (IOException stuck) {
      // Only a hidden file is left, and the outcome stands.
    }
  }

  @Override
  public void close() {
    if (early != null) {
      early.close();
    }
    try {
      Files.deleteIfExists(staged);
    } catch (IOException stuck) {
      // As above.
    }
    abandon();
  }
}
