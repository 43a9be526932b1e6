package dev.ladle.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.core.Disk;
import dev.ladle.core.Failure;
import dev.ladle.core.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A journal in a file, with each group as one line of JSON. A torn last line never happened. */
public final class FileJournal implements Journal, AutoCloseable {
  private final Path path;
  private final boolean durable;
  private @Nullable RandomAccessFile file;

  /** The file is made by the first append. A durable one reaches the disk at each. */
  public FileJournal(Path path, boolean durable) {
    this.path = path;
    this.durable = durable;
  }

  @Override
  public synchronized void append(List<Event> events) {
    try {
      RandomAccessFile out = file == null ? open() : file;
      // Reopened after a failed write, so that what it left is cut off.
      file = null;
      try {
        out.write((Json.write(events.toArray(Event[]::new)) + "\n").getBytes(UTF_8));
        if (durable) {
          out.getFD().sync();
        }
      } catch (IOException unwritten) {
        out.close();
        throw unwritten;
      }
      file = out;
    } catch (IOException unwritable) {
      throw Failure.of("cannot write the run's journal", unwritable);
    }
  }

  private RandomAccessFile open() throws IOException {
    Files.createDirectories(Disk.folderOf(path));
    RandomAccessFile opened = new RandomAccessFile(path.toFile(), "rw");
    opened.setLength(wholeLines());
    opened.seek(opened.length());
    if (durable) {
      Disk.syncFolder(Disk.folderOf(path));
    }
    return opened;
  }

  /** How many bytes lie before the end of the last whole line. */
  private long wholeLines() throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(path.toFile(), "r")) {
      for (long end = in.length(); end > 0; end--) {
        in.seek(end - 1);
        if (in.read() == '\n') {
          return end;
        }
      }
      return 0;
    }
  }

  @Override
  public void replay(Consumer<Event> reader) {
    if (!Files.exists(path)) {
      return;
    }
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(Files.newInputStream(path), UTF_8))) {
      for (long left = wholeLines(); left > 0; ) {
        String line = Objects.requireNonNull(lines.readLine());
        left -= line.getBytes(UTF_8).length + 1;
        Arrays.stream(Json.MAPPER.readValue(line, Event[].class)).forEach(reader);
      }
    } catch (IOException unreadable) {
      throw Failure.of("cannot read the run's journal", unreadable);
    }
  }

  @Override
  public synchronized void close() {
    try {
      if (file != null) {
        file.close();
        file = null;
      }
    } catch (IOException unclosed) {
      throw Failure.of("cannot close the run's journal", unclosed);
    }
  }
}
