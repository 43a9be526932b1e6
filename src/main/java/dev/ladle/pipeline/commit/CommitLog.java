package dev.ladle.pipeline.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Disk;
import dev.ladle.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What the attempts with one key keep: their one record, and each one's list of staged files. */
public final class CommitLog {
  private static final String RECORDS = "commits";
  private static final String STAGING = "staging";

  private final Path data;
  private final String digest;
  private final String nonce =
      Long.toHexString(java.util.concurrent.ThreadLocalRandom.current().nextLong());
  private final Commit.Probe probe;
  private boolean listed;

  CommitLog(Path data, String digest, Commit.Probe probe) {
    this.data = data;
    this.digest = digest;
    this.probe = probe;
  }

  /** The log that holds this record. */
  static CommitLog of(Path record, Commit.Probe probe) {
    String name = String.valueOf(record.getFileName());
    return new CommitLog(
        Disk.folderOf(Disk.folderOf(record)), name.substring(0, name.indexOf('.')), probe);
  }

  /** The logs in a folder that hold a record or a list, and whose names begin so. */
  static Set<String> names(Path data, String prefix) throws IOException {
    Set<String> names = new TreeSet<>();
    for (Path folder : List.of(data.resolve(RECORDS), data.resolve(STAGING))) {
      if (Files.isDirectory(folder)) {
        try (DirectoryStream<Path> files =
            Files.newDirectoryStream(
                folder, file -> String.valueOf(file.getFileName()).startsWith(prefix))) {
          files.forEach(file -> names.add(String.valueOf(file.getFileName()).split("\\.", 2)[0]));
        }
      }
    }
    return names;
  }

  Path file() {
    return recordFile(data, digest).toAbsolutePath().normalize();
  }

  /** The sole right to act on the record, which on the command line its writer holds to the end. */
  FileChange own(Cancellation cancellation) throws IOException {
    return FileChange.lock(ownerLock(), cancellation);
  }

  Optional<FileChange> tryToOwn() throws IOException {
    return FileChange.tryLock(ownerLock());
  }

  private Path ownerLock() throws IOException {
    return Files.createDirectories(data.resolve(RECORDS)).resolve(digest + ".owner");
  }

  void delete() throws IOException {
    Files.deleteIfExists(file());
  }

  private static Path recordFile(Path data, String digest) {
    return data.resolve(RECORDS).resolve(digest + ".json");
  }

  /** Tells this attempt's staged files from those of one that stalled and may come back. */
  String nonce() {
    return nonce;
  }

  Optional<CommitRecord> read() throws IOException {
    Path file = recordFile(data, digest);
    if (!Files.isDirectory(Disk.folderOf(file))) {
      return Optional.empty();
    }
    // A stalled attempt that has passed its probe gets to write first, and is then settled.
    try (FileChange lock = FileChange.lock(file, new Cancellation())) {
      return read(file);
    }
  }

  private static Optional<CommitRecord> read(Path file) throws IOException {
    return Files.exists(file)
        ? Optional.of(Json.read(Files.readString(file), CommitRecord.class))
        : Optional.empty();
  }

  void write(CommitRecord record) throws IOException {
    Path file = recordFile(data, digest);
    probe.checkEntitled();
    Files.createDirectories(Disk.folderOf(file));
    try (FileChange lock = FileChange.lock(file, new Cancellation())) {
      probe.checkEntitled();
      Disk.replace(file, Json.write(record).getBytes(UTF_8));
    }
  }

  /** As {@link #write} for its owner, where it need only outlast a kill and not a loss of power. */
  void jot(CommitRecord record) throws IOException {
    Files.writeString(file(), Json.write(record));
  }

  /** Deletes a record that was being jotted at the kill, so that nothing of it was committed. */
  void dropIfTorn() throws IOException {
    try {
      read(file());
    } catch (UncheckedIOException | CharacterCodingException torn) {
      delete();
    }
  }

  /** Notes where files may be staged, so that they can be cleared after a crash. */
  synchronized void list(List<Path> staged) throws IOException {
    probe.checkEntitled();
    Files.createDirectories(data.resolve(STAGING));
    listed = true;
    Files.write(
        ownList(),
        staged.stream().map(path -> Json.write(path.toString())).toList(),
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  private Path ownList() {
    return data.resolve(STAGING).resolve(digest + "." + nonce);
  }

  /** After this attempt has cleared its own files. */
  synchronized void unlist() throws IOException {
    if (listed) {
      Files.deleteIfExists(ownList());
    }
  }

  /** Clears what earlier attempts with this key left. */
  void sweep() throws IOException {
    sweep(data, digest + ".*");
  }

  /**
   * Clears what crashed attempts of a run left, but for what a retry has yet to settle. None may be
   * under way.
   */
  public static void sweep(Path data) throws IOException {
    sweep(data, "*");
  }

  private static void sweep(Path data, String glob) throws IOException {
    if (!Files.isDirectory(data.resolve(STAGING))) {
      return;
    }
    try (DirectoryStream<Path> lists = Files.newDirectoryStream(data.resolve(STAGING), glob)) {
      for (Path list : lists) {
        String owner = String.valueOf(list.getFileName()).split("\\.")[0];
        if (read(recordFile(data, owner)).map(record -> record.pending().isEmpty()).orElse(true)) {
          for (String line :
              Files.readAllLines(list).stream()
                  .filter(whole -> whole.length() > 1 && whole.endsWith("\""))
                  .toList()) {
            Files.deleteIfExists(Path.of(Json.read(line, String.class)));
          }
          Files.deleteIfExists(list);
        }
      }
    }
  }
}
