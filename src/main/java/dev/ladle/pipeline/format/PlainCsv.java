package dev.ladle.pipeline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Threads;
import dev.ladle.pipeline.format.PlainGrammar.Check;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Proves that a file is so plainly written that DuckDB's reader, which is fast but rounds, pads and
 * drops without a word, gives just what Ladle's own would. It only says yes or no.
 */
final class PlainCsv {
  private static final int LONGEST_RECORD = 1 << 19;
  private static final long LEAST_PART = 16 << 20;
  private static final int MOST_PARTS = 8;

  private final FileChannel channel;
  private final PlainGrammar grammar;
  private final Cancellation cancellation;

  private PlainCsv(FileChannel channel, PlainGrammar grammar, Cancellation cancellation) {
    this.channel = channel;
    this.grammar = grammar;
    this.cancellation = cancellation;
  }

  /** Whether every line after the first is plain. */
  static boolean isPlain(Path file, List<Check> checks, byte delimiter, Cancellation cancellation)
      throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      long start = lineAfter(channel, 0);
      ByteBuffer header = ByteBuffer.allocate((int) Math.max(start, 0));
      channel.read(header, 0);
      String first = new String(header.array(), UTF_8);
      boolean crlf = first.endsWith("\r\n");
      return start >= 2
          && first.indexOf('\r') == (crlf ? first.length() - 2 : -1)
          && first.chars().filter(c -> c == '"').count() % 2 == 0
          && new PlainCsv(channel, new PlainGrammar(checks, delimiter, crlf), cancellation)
              .isPlainFrom(start);
    }
  }

  private boolean isPlainFrom(long start) throws IOException {
    long size = channel.size();
    int cores = Math.min(Runtime.getRuntime().availableProcessors(), MOST_PARTS);
    int parts = (int) Math.min(cores, 1 + size / LEAST_PART);
    // Each part must end just where the next begins, which fails if that is inside a quoted cell.
    List<CompletableFuture<Boolean>> results = new ArrayList<>();
    for (long from = start, part = 1; part <= parts; part++) {
      long begin = from;
      long until = part == parts ? size : lineAfter(channel, size * part / parts);
      results.add(
          CompletableFuture.supplyAsync(
              () -> until >= begin && begin > 0 && scan(begin, until, parts), Threads.pool()));
      from = until;
    }
    boolean plain = results.stream().map(CompletableFuture::join).reduce(true, Boolean::logicalAnd);
    return plain || (parts > 1 && scan(start, size, 1));
  }

  private static long lineAfter(FileChannel channel, long position) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(LONGEST_RECORD);
    channel.read(buffer, position);
    for (int at = 0; at < buffer.position(); at++) {
      if (buffer.get(at) == '\n') {
        return position + at + 1;
      }
    }
    return -1;
  }

  private boolean scan(long from, long until, int sharers) {
    // Parallel iterations each scan their own files.
    long room = Math.min(Runtime.getRuntime().maxMemory() / 32, 1 << 27);
    PlainAutomaton automaton = new PlainAutomaton(grammar, room / sharers);
    ByteBuffer buffer = ByteBuffer.allocate(LONGEST_RECORD + grammar.lineEnd().length);
    try {
      for (long position = from; position < until; ) {
        buffer.clear().limit((int) Math.min(LONGEST_RECORD, until - position));
        while (buffer.hasRemaining()) {
          if (channel.read(buffer, position + buffer.position()) < 0
              || cancellation.isCancelled()) {
            return false;
          }
        }
        int length = buffer.position();
        if (position + length == until && buffer.get(length - 1) != '\n') {
          buffer.limit(buffer.capacity()).put(grammar.lineEnd());
        }
        int whole = automaton.records(buffer.array(), buffer.position());
        if (whole <= 0) {
          return false;
        }
        position += whole;
      }
      return true;
    } catch (IOException unreadable) {
      return false;
    }
  }
}
