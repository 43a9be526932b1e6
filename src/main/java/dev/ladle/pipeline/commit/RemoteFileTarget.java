package dev.ladle.pipeline.commit;

import dev.ladle.connection.file.FileEntry;
import dev.ladle.connection.file.RemoteFiles;
import dev.ladle.core.Cancellation;
import dev.ladle.core.Disk;
import dev.ladle.core.Failure;
import dev.ladle.pipeline.StepContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A file on another machine. Its whole next content is made locally and then staged there, so an
 * append carries the old file down and up again: only a rename is all or nothing.
 */
final class RemoteFileTarget implements FileTarget {
  /** The files that this process is appending to. Others are noticed by the file's version. */
  private static final Set<String> HELD = ConcurrentHashMap.newKeySet();

  private static final Duration PAUSE = Duration.ofMillis(5);

  private final String connection;
  private final RemoteFiles store;
  private final String path;
  private final String key;
  private final boolean appends;
  private final Cancellation cancellation;
  private final Path whole;
  private final LocalFileTarget local;
  private boolean holding;
  private Intent.@Nullable Publish unpublished;

  RemoteFileTarget(
      StepContext context, String connection, String path, FileWriting writing, String key)
      throws IOException {
    this.connection = connection;
    this.store = context.connections().open(connection, RemoteFiles.class);
    this.path = path;
    this.key = key;
    this.appends = !(writing instanceof FileWriting.Replace);
    this.cancellation = context.cancellation();
    if (appends && !(store instanceof RemoteFiles.Appending)) {
      throw new Failure(
          "cannot append to %s on '%s': an object store can only replace a file whole, so two appends could lose each other's rows; write a file for each run or iteration, and read them with a glob"
              .formatted(path, connection));
    }
    String name = path.substring(path.lastIndexOf('/') + 1).replaceAll("[^\\w.-]", "_");
    this.whole = Files.createTempDirectory(context.scratch(), "remote").resolve(name);
    this.local = new LocalFileTarget(path, whole, writing, key, true, cancellation);
  }

  @Override
  public Path staged() {
    return local.staged();
  }

  @Override
  public boolean appends() {
    return appends;
  }

  @Override
  public Intent prepare() throws IOException {
    String basis = null;
    if (appends) {
      hold(store.identity(path), cancellation);
      holding = true;
      Optional<FileEntry> old = store.find(path);
      basis = version(old);
      if (old.isPresent()) {
        Files.move(store.fetch(path, Disk.folderOf(whole), cancellation), whole);
      }
    }
    local.prepare();
    local.commit();
    unpublished =
        new Intent.Publish(connection, path, store.stage(whole, path, key, cancellation), basis);
    return unpublished;
  }

  private static void hold(String file, Cancellation cancellation) {
    while (!HELD.add(file)) {
      cancellation.sleep(PAUSE);
    }
  }

  /** Makes a change while no append to the file is under way in this process. */
  static boolean holding(String file, BooleanSupplier change) {
    hold(file, new Cancellation());
    try {
      return change.getAsBoolean();
    } finally {
      HELD.remove(file);
    }
  }

  /** What changes whenever a file is appended to. */
  static String version(Optional<FileEntry> file) {
    return file.map(entry -> entry.size() + " " + entry.modified()).orElse("absent");
  }

  @Override
  public void commit() {
    Intent.Publish intent = Objects.requireNonNull(unpublished);
    boolean made;
    try {
      made = intent.publish(store);
    } catch (Failure unanswered) {
      // The change may have been made and its answer lost. Asking again tells, and repeats nothing.
      made = askAgain(intent);
    }
    if (!made) {
      boolean stale = appends && !version(store.find(path)).equals(intent.basis());
      throw new Failure(stale ? "something else changed it meanwhile" : RemoteFiles.UPLOAD_GONE);
    }
    unpublished = null;
  }

  private boolean askAgain(Intent.Publish intent) {
    try {
      return intent.publish(store);
    } catch (Failure unanswered) {
      throw appends
          ? new Failure(
              unanswered.getMessage()
                  + "; look at the file's end before a retry, which appends again",
              unanswered)
          : unanswered;
    }
  }

  @Override
  public void close() {
    local.close();
    try {
      if (unpublished != null) {
        store.discard(unpublished.ticket(), path);
      }
    } catch (Failure unreachable) {
      // Only hidden content is left, and the outcome stands.
    } finally {
      if (holding) {
        HELD.remove(store.identity(path));
      }
    }
  }
}
