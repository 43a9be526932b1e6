package dev.ladle.pipeline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Threads;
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
  /** What every cell of a column must be. */
  enum Rule {
    EMPTY,
    TEXT,
    NUMBER,
    DATE,
    TIMESTAMP,
    BOOLEAN
  }

  /** For a number, its most digits before and after the point. */
  record Check(Rule rule, int whole, int scale) {}

  private static final int BUFFER = 1 << 21;
  private static final int LONGEST_LINE = 1 << 19;
  private static final int NO = -1;
  private static final java.lang.invoke.VarHandle WORDS =
      java.lang.invoke.MethodHandles.byteArrayViewVarHandle(
          long[].class, java.nio.ByteOrder.LITTLE_ENDIAN);

  private final Check[] checks;
  private final byte delimiter;
  private final boolean crlf;
  private final byte[] bytes = new byte[BUFFER + 32];
  private int end;

  private PlainCsv(List<Check> checks, byte delimiter, boolean crlf) {
    this.checks = checks.toArray(Check[]::new);
    this.delimiter = delimiter;
    this.crlf = crlf;
  }

  /** Whether every line after the first is plain. */
  static boolean isPlain(Path file, List<Check> checks, byte delimiter, Cancellation cancellation)
      throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      long size = channel.size();
      long start = lineAfter(channel, 0);
      ByteBuffer header = ByteBuffer.allocate((int) Math.max(start, 0));
      channel.read(header, 0);
      String first = new String(header.array(), UTF_8);
      boolean crlf = first.endsWith("\r\n");
      if (start < 2
          || first.indexOf('\r') != (crlf ? first.length() - 2 : -1)
          || first.chars().filter(c -> c == '"').count() % 2 != 0) {
        return false;
      }
      // Each part must end just where the next begins, which fails if that is inside a quoted cell.
      int parts =
          (int)
              Math.min(
                  Runtime.getRuntime().availableProcessors(), Math.min(8, 1 + size / (8 * BUFFER)));
      List<CompletableFuture<Boolean>> results = new ArrayList<>();
      for (long from = start, part = 1; part <= parts; part++) {
        long begin = from;
        long until = part == parts ? size : lineAfter(channel, size * part / parts);
        results.add(
            CompletableFuture.supplyAsync(
                () ->
                    until >= begin
                        && begin > 0
                        && new PlainCsv(checks, delimiter, crlf)
                            .scan(channel, begin, until, cancellation),
                Threads.pool()));
        from = until;
      }
      boolean plain =
          results.stream().map(CompletableFuture::join).reduce(true, Boolean::logicalAnd);
      return plain
          || (parts > 1
              && new PlainCsv(checks, delimiter, crlf).scan(channel, start, size, cancellation));
    }
  }

  private static long lineAfter(FileChannel channel, long position) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(LONGEST_LINE);
    channel.read(buffer, position);
    for (int at = 0; at < buffer.position(); at++) {
      if (buffer.get(at) == '\n') {
        return position + at + 1;
      }
    }
    return NO;
  }

  private boolean scan(FileChannel channel, long from, long until, Cancellation cancellation) {
    try {
      for (long position = from; position < until; ) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes, 0, (int) Math.min(BUFFER, until - position));
        while (buffer.hasRemaining()) {
          if (channel.read(buffer, position + buffer.position()) < 0
              || cancellation.isCancelled()) {
            return false;
          }
        }
        end = buffer.position();
        // A line end after the last byte stops every loop, and ends a last line that has none.
        bytes[end] = (byte) (crlf ? '\r' : '\n');
        bytes[end + 1] = '\n';
        int read = lines(position + end == until ? end : end - LONGEST_LINE);
        if (read == NO || (read > end && position + end != channel.size())) {
          return false;
        }
        position += read;
      }
      return true;
    } catch (IOException unreadable) {
      return false;
    }
  }

  private int lines(int until) {
    int at = 0;
    while (at != NO && at < until) {
      int next = line(at);
      at = next - at > LONGEST_LINE ? NO : next;
    }
    return at;
  }

  /** Returns where the next line starts. */
  private int line(int start) {
    int blank = afterLineEnd(start);
    if (blank != NO) {
      return checks.length > 1 ? blank : NO;
    }
    int at = start;
    boolean filled = false;
    for (int column = 0; column < checks.length; column++) {
      if (column > 0 && bytes[at++] != delimiter) {
        return NO;
      }
      byte first = bytes[at];
      if (first == delimiter || first == '\n' || first == '\r') {
        continue;
      }
      Check check = checks[column];
      if (first != '"') {
        filled |= first > ' ' || first < 0;
        at = check.rule() == Rule.TEXT ? bareText(at) : value(at, check);
      } else {
        filled |= bytes[at + 1] > ' ' || bytes[at + 1] < 0;
        at = check.rule() == Rule.TEXT ? quotedText(at + 1) : value(at + 1, check);
        at = at != NO && bytes[at] == '"' ? at + 1 : NO;
      }
      if (at == NO) {
        return NO;
      }
    }
    return filled ? afterLineEnd(at) : NO;
  }

  private int afterLineEnd(int at) {
    if (crlf) {
      return bytes[at] == '\r' && bytes[at + 1] == '\n' ? at + 2 : NO;
    }
    return bytes[at] == '\n' ? at + 1 : NO;
  }

  private int bareText(int start) {
    int at = start;
    while (true) {
      byte b = bytes[at];
      if (b == delimiter) {
        return at;
      } else if (b > '"' || b == ' ' || b == '!' || b == '\t') {
        at++;
      } else if (b >= 0) {
        return b == '\n' || b == '\r' ? at : NO;
      } else if ((at = afterCharacter(at)) == NO) {
        return NO;
      }
    }
  }

  /** Returns the place of the closing quote. */
  private int quotedText(int start) {
    int at = start;
    while (at != NO && at < end) {
      byte b = bytes[at];
      if (b != '"') {
        at = b > 0 ? at + 1 : afterCharacter(at);
      } else if (bytes[at + 1] == '"') {
        at += 2;
      } else {
        return at;
      }
    }
    return NO;
  }

  /** Steps over a valid UTF-8 character of several bytes. */
  private int afterCharacter(int at) {
    int lead = bytes[at] & 0xff;
    int second = bytes[at + 1] & 0xff;
    int length = lead < 0xc2 || lead > 0xf4 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    boolean valid =
        length > 0
            && second >= (lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80)
            && second <= (lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf);
    for (int next = 2; next < length; next++) {
      valid &= (bytes[at + next] & 0xc0) == 0x80;
    }
    return valid ? at + length : NO;
  }

  private int value(int at, Check check) {
    return switch (check.rule()) {
      case NUMBER -> number(at, check);
      case DATE -> date(at);
      case TIMESTAMP ->
          date(at) == NO || (bytes[at + 10] != ' ' && bytes[at + 10] != 'T') ? NO : time(at + 11);
      case BOOLEAN -> Math.max(word(at, "true"), word(at, "false"));
      case EMPTY, TEXT -> NO;
    };
  }

  private int number(int start, Check check) {
    int first = bytes[start] == '-' ? start + 1 : start;
    int point = digits(first);
    int whole = point - first;
    if (whole == 0
        || whole > check.whole()
        || (bytes[first] == '0' && (whole > 1 || (first > start && bytes[point] != '.')))) {
      return NO;
    }
    return fraction(point, check.scale());
  }

  private int fraction(int point, int mostDigits) {
    if (bytes[point] != '.') {
      return point;
    }
    int after = digits(point + 1);
    return after > point + 1 && after - point - 1 <= mostDigits ? after : NO;
  }

  private int digits(int start) {
    // Eight bytes at a time, since a branch for each digit is mispredicted once a number.
    for (int at = start; ; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at) ^ 0x3030303030303030L;
      long others = ((word + 0x7676767676767676L) | word) & 0x8080808080808080L;
      if (others != 0) {
        return at + (Long.numberOfTrailingZeros(others) >> 3);
      }
    }
  }

  /** The number in two digits, or one too large for any field. */
  private int pair(int at) {
    int tens = bytes[at] - '0';
    int ones = bytes[at + 1] - '0';
    return tens < 0 || tens > 9 || ones < 0 || ones > 9 ? 100 : tens * 10 + ones;
  }

  private int date(int at) {
    int century = pair(at);
    int year = pair(at + 2);
    int month = pair(at + 5);
    int day = pair(at + 8);
    boolean shaped =
        century > 0
            && century < 100
            && year < 100
            && bytes[at + 4] == '-'
            && bytes[at + 7] == '-'
            && month >= 1
            && month <= 12
            && day >= 1;
    return shaped
            && (day <= 28
                || day
                    <= java.time.Month.of(month)
                        .length(java.time.Year.isLeap(century * 100L + year)))
        ? at + 10
        : NO;
  }

  private int time(int at) {
    boolean shaped =
        pair(at) < 24
            && bytes[at + 2] == ':'
            && pair(at + 3) < 60
            && bytes[at + 5] == ':'
            && pair(at + 6) < 60;
    return shaped ? fraction(at + 8, 6) : NO;
  }

  private int word(int at, String word) {
    for (int index = 0; index < word.length(); index++) {
      if (Character.toLowerCase((char) bytes[at + index]) != word.charAt(index)) {
        return NO;
      }
    }
    return at + word.length();
  }
}
