package dev.ladle.data;

import dev.ladle.core.Failure;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A queue of rows that overflows from memory to a file. For one thread at a time. */
public final class Spool implements AutoCloseable {
  private static final long MOST_IN_MEMORY = 4 << 20;

  private final RowCodec codec;
  private final Supplier<Path> folder;
  private final Deque<Row> head = new ArrayDeque<>();
  private long headWeight;
  private @Nullable Overflow overflow;
  private long size;

  private static final class Overflow {
    final Path file;
    final DataOutputStream out;
    final DataInputStream in;
    long unread;
    long flushed;

    Overflow(Path file) throws IOException {
      this.file = file;
      out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), 1 << 16));
      in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 1 << 16));
    }
  }

  public Spool(Columns columns, Supplier<Path> folder) {
    this.codec = new RowCodec(columns);
    this.folder = folder;
  }

  /** The rows that it holds now. */
  public long size() {
    return size;
  }

  public void add(Row row) {
    size++;
    if (overflow == null && headWeight < MOST_IN_MEMORY) {
      head.add(row);
      headWeight += row.weight();
      return;
    }
    try {
      if (overflow == null) {
        overflow = new Overflow(Files.createTempFile(folder.get(), "rows", ".spool"));
      }
      codec.write(row, overflow.out);
      overflow.unread++;
    } catch (IOException full) {
      throw Failure.of("cannot spill rows to disk", full);
    }
  }

  /** Takes the oldest row, or returns null if it is empty. */
  public @Nullable Row poll() {
    Row row = head.poll();
    if (row != null) {
      headWeight -= row.weight();
    } else if (overflow != null) {
      row = read(overflow);
    }
    size -= row == null ? 0 : 1;
    return row;
  }

  private Row read(Overflow from) {
    try {
      if (from.flushed == 0) {
        from.out.flush();
        from.flushed = from.unread;
      }
      Row row = codec.read(from.in);
      from.flushed--;
      if (--from.unread == 0) {
        deleteOverflow();
      }
      return row;
    } catch (IOException unreadable) {
      throw Failure.of("cannot read spilled rows", unreadable);
    }
  }

  private void deleteOverflow() throws IOException {
    Overflow done = overflow;
    overflow = null;
    if (done != null) {
      try (done.in) {
        done.out.close();
      } finally {
        Files.deleteIfExists(done.file);
      }
    }
  }

  @Override
  public void close() throws IOException {
    head.clear();
    size = 0;
    deleteOverflow();
  }
}
