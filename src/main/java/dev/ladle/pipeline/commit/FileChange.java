package dev.ladle.pipeline.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Digest;
import dev.ladle.core.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Objects;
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

  private final Path target;
  private final Path lockFile;
  private final FileChannel lock;

  private FileChange(Path target, Path lockFile, FileChannel lock) {
    this.target = target;
    this.lockFile = lockFile;
    this.lock = lock;
  }

  public static FileChange lock(Path target, Cancellation cancellation) throws IOException {
    Path lockFile =
        Disk.folderOf(target)
            .toRealPath()
            .resolve(".ladle-" + Digest.of(String.valueOf(target.getFileName())) + ".lock");
    while (true) {
      FileChannel channel = HELD.add(lockFile) ? tryLock(lockFile) : null;
      if (channel == null) {
        cancellation.sleep(PAUSE);
        continue;
      }
      FileChange change = new FileChange(target, lockFile, channel);
      try {
        change.undoTornAppend();
        return change;
      } catch (IOException failed) {
        change.close();
        throw failed;
      }
    }
  }

  private static @Nullable FileChannel tryLock(Path lockFile) throws IOException {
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
    lock.write(
        ByteBuffer.wrap((Files.size(target) + "/" + staged.getFileName()).getBytes(UTF_8)), 0);
    lock.force(true);
    try (FileChannel from = FileChannel.open(staged, READ);
        FileChannel to = FileChannel.open(target, StandardOpenOption.APPEND)) {
      for (long at = header; at < from.size(); ) {
        at += from.transferTo(at, from.size() - at, to);
      }
      to.force(true);
      Files.delete(staged);
      Disk.syncFolder(Disk.folderOf(target));
    } finally {
      undoTornAppend();
    }
  }

  private void undoTornAppend() throws IOException {
    ByteBuffer record = ByteBuffer.allocate(512);
    lock.read(record, 0);
    String[] lengthAndStaged = new String(record.array(), 0, record.position(), UTF_8).split("/");
    if (lengthAndStaged.length == 2
        && Files.exists(target.resolveSibling(lengthAndStaged[1]))
        && Files.exists(target)) {
      try (FileChannel torn = FileChannel.open(target, WRITE)) {
        torn.truncate(Long.parseLong(lengthAndStaged[0])).force(true);
      }
    }
    lock.truncate(0);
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
