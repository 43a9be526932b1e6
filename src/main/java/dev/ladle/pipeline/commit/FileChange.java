package dev.ladle.pipeline.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Digest;
import dev.ladle.core.Disk;
import dev.ladle.core.Failure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The sole right, among threads and processes, to change one file. A change is made once its staged
 * file is gone.
 *
 * <p>The hidden lock file doubles as the undo record of an append, so the next holder cuts off what
 * a crash left half written.
 */
public final class FileChange implements AutoCloseable {
  // A process may not open a locked file twice: closing either channel drops the lock.
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();
  private static final Duration PAUSE = Duration.ofMillis(2);

  /** A kill tears an append between pages, so fewer equal bytes than this are chance. */
  private static final int SURELY_ADDED = 64;

  private final Path target;
  private final Path lockFile;
  private final FileChannel lock;

  private FileChange(Path target, Path lockFile, FileChannel lock) {
    this.target = target;
    this.lockFile = lockFile;
    this.lock = lock;
  }

  public static FileChange lock(Path target, Cancellation cancellation) throws IOException {
    while (true) {
      Optional<FileChange> change = tryLock(target);
      if (change.isPresent()) {
        return change.get();
      }
      cancellation.sleep(PAUSE);
    }
  }

  /** Empty while another holds it. */
  public static Optional<FileChange> tryLock(Path target) throws IOException {
    Path lockFile = Disk.folderOf(target).toRealPath().resolve(lockName(target));
    FileChannel channel = HELD.add(lockFile) ? open(lockFile) : null;
    if (channel == null) {
      return Optional.empty();
    }
    FileChange change = new FileChange(target, lockFile, channel);
    try {
      change.undoTornAppend();
      return Optional.of(change);
    } catch (IOException | Failure failed) {
      change.close();
      throw failed;
    }
  }

  private static String lockName(Path target) {
    return ".ladle-" + Digest.of(String.valueOf(target.getFileName())) + ".lock";
  }

  /** Cuts off every append in the folder that a crash left half written. */
  static void repairAll(Path folder) throws IOException {
    Set<String> torn = new HashSet<>();
    try (DirectoryStream<Path> locks = Files.newDirectoryStream(folder, ".ladle-*.lock")) {
      for (Path lock : locks) {
        if (lock.toFile().length() > 0) {
          torn.add(String.valueOf(lock.getFileName()));
        }
      }
    }
    if (torn.isEmpty()) {
      return;
    }
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(folder, file -> torn.contains(lockName(file)))) {
      for (Path file : files) {
        Optional<FileChange> repaired = tryLock(file);
        if (repaired.isPresent()) {
          repaired.get().close();
        }
      }
    }
  }

  private static @Nullable FileChannel open(Path lockFile) throws IOException {
    FileChannel channel = null;
    boolean held = false;
    try {
      Object before = identity(lockFile);
      channel = FileChannel.open(lockFile, CREATE, READ, WRITE);
      // Its last holder deletes the file, so a lock counts only on the one that still has the name.
      held = channel.tryLock() != null && before != null && before.equals(identity(lockFile));
      return held ? channel : null;
    } finally {
      if (!held) {
        if (channel != null) {
          channel.close();
        }
        HELD.remove(lockFile);
      }
    }
  }

  private static @Nullable Object identity(Path file) throws IOException {
    try {
      Files.createFile(file);
    } catch (FileAlreadyExistsException present) {
      // Whoever made it, it is the one to lock.
    }
    try {
      var attributes =
          Files.readAttributes(file, java.nio.file.attribute.BasicFileAttributes.class);
      return Objects.requireNonNullElse(attributes.fileKey(), attributes.creationTime());
    } catch (NoSuchFileException gone) {
      return null;
    }
  }

  /** Swaps the staged file in, with the permissions of the file that it replaces. */
  public void replace(Path staged) throws IOException {
    if (Files.exists(target)
        && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.setPosixFilePermissions(staged, Files.getPosixFilePermissions(target));
    }
    Files.move(staged, target, StandardCopyOption.ATOMIC_MOVE);
    Disk.syncFolder(Disk.folderOf(target));
  }

  /**
   * Adds the staged file to the end, less its first {@code header} bytes unless the target is
   * empty.
   */
  public void append(Path staged, long header) throws IOException {
    if (!Files.exists(target) || Files.size(target) == 0) {
      replace(staged);
      return;
    }
    grow(staged, header, 0, (from, to) -> transfer(from, header, from.size(), to));
  }

  /**
   * Adds to a file that is read from its trailer, so that it is whole at every moment. The staged
   * file starts with a stand-in for its own trailer, which leads readers to the old content until
   * all is there.
   */
  void extend(Path staged, int trailer) throws IOException {
    grow(
        staged,
        trailer,
        trailer,
        (from, to) -> {
          long start = to.size();
          long last = from.size() - trailer;
          long end = start + last - trailer;
          transfer(from, 0, trailer, to.position(end));
          to.force(false);
          transfer(from, trailer, last, to.position(start));
          to.force(false);
          transfer(from, last, from.size(), to.position(end));
        });
  }

  private interface Growth {
    void write(FileChannel staged, FileChannel target) throws IOException;
  }

  private void grow(Path staged, long header, int trailer, Growth growth) throws IOException {
    String record = Files.size(target) + "/" + staged.getFileName() + "/" + header + "/" + trailer;
    lock.write(ByteBuffer.wrap(record.getBytes(UTF_8)), 0);
    lock.force(true);
    try (FileChannel from = FileChannel.open(staged, READ);
        FileChannel to =
            FileChannel.open(target, trailer == 0 ? StandardOpenOption.APPEND : WRITE)) {
      growth.write(from, to);
      to.force(true);
      Files.delete(staged);
      Disk.syncFolder(Disk.folderOf(target));
    } finally {
      undoTornAppend();
    }
  }

  private static void transfer(FileChannel from, long start, long end, FileChannel to)
      throws IOException {
    for (long at = start; at < end; ) {
      at += from.transferTo(at, end - at, to);
    }
  }

  private void undoTornAppend() throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(512);
    lock.read(bytes, 0);
    // The target's length, the staged file and, in all but the oldest, the length of its header.
    String[] record = new String(bytes.array(), 0, bytes.position(), UTF_8).split("/");
    if (record.length >= 2
        && Files.exists(target.resolveSibling(record[1]))
        && Files.exists(target)) {
      long length = Long.parseLong(record[0]);
      if (record.length == 2
          || isTorn(
              length,
              target.resolveSibling(record[1]),
              Long.parseLong(record[2]),
              record.length > 3 ? Integer.parseInt(record[3]) : 0)) {
        try (FileChannel torn = FileChannel.open(target, WRITE)) {
          torn.truncate(length).force(true);
        }
      }
    }
    lock.truncate(0);
  }

  /** Whether all after {@code length} came from the staged file. Days may have passed since. */
  private boolean isTorn(long length, Path staged, long header, int trailer) throws IOException {
    if (Files.size(target) <= length) {
      return false;
    }
    try (InputStream tail = new BufferedInputStream(Files.newInputStream(target));
        InputStream added = new BufferedInputStream(Files.newInputStream(staged))) {
      tail.skipNBytes(length);
      added.skipNBytes(header);
      long same = 0;
      long end = Files.size(staged) - header;
      // A loss of power can leave zeros in place of what was written.
      for (int next; (next = tail.read()) >= 0; same++) {
        boolean standIn = same >= end - trailer && same < end;
        if (next != added.read() && next != 0 && !standIn) {
          if (same < SURELY_ADDED) {
            return false;
          }
          throw new Failure(
              "a run was killed while it appended to %s, and something else has written there since; remove the killed run's lines, which begin at byte %d, then delete %s"
                  .formatted(target.getFileName(), length, lockFile));
        }
      }
      return true;
    }
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      if (lock.size() == 0) {
        Files.deleteIfExists(lockFile);
      }
    } finally {
      HELD.remove(lockFile);
    }
  }
}
