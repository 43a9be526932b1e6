package dev.ladle.pipeline.format;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.ladle.core.Cancellation;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * DuckDB's writer quotes every cell that holds a "#". This takes those quotes out of its file
 * again, which costs far less than quoting each cell in SQL.
 *
 * <p>Such a cell is known without reading from the start: within a quoted cell quotes are doubled,
 * so a lone one between a separator and other text always opens a cell.
 */
final class NeedlessQuotes {
  private static final int BUFFER = 1 << 18;
  private static final long ONES = 0x0101010101010101L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte delimiter;
  private byte[] bytes = new byte[BUFFER];

  NeedlessQuotes(byte delimiter) {
    this.delimiter = delimiter;
  }

  void remove(Path file, Cancellation cancellation) throws IOException {
    try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
      long size = channel.size();
      long written = 0;
      for (long read = 0; read < size; ) {
        cancellation.check();
        int length = channel.read(ByteBuffer.wrap(bytes), read);
        boolean full = length == bytes.length;
        while (length > 0 && !isSeparator(bytes[length - 1])) {
          length--;
        }
        if (length <= 0) {
          if (!full) {
            throw new IOException("it ends in the middle of a line");
          }
          bytes = new byte[2 * bytes.length];
          continue;
        }
        int kept = squeeze(length);
        ByteBuffer out = ByteBuffer.wrap(bytes, 0, kept);
        while ((written < read || kept < length) && out.hasRemaining()) {
          channel.write(out, written + out.position());
        }
        read += length;
        written += kept;
      }
      channel.truncate(written);
    }
  }

  /** Returns how many bytes are left of these, which follow a separator and end with one. */
  private int squeeze(int length) {
    int kept = 0;
    int settled = 0;
    for (int hash = nextHash(0, length); hash < length; ) {
      int open = hash;
      while (open >= 0 && isOrdinary(bytes[open])) {
        open--;
      }
      int close = hash;
      while (isOrdinary(bytes[close])) {
        close++;
      }
      if (open >= 0
          && bytes[open] == '"'
          && (open == 0 || isSeparator(bytes[open - 1]))
          && bytes[close] == '"'
          && isSeparator(bytes[close + 1])) {
        System.arraycopy(bytes, settled, bytes, kept, open - settled);
        kept += open - settled;
        System.arraycopy(bytes, open + 1, bytes, kept, close - open - 1);
        kept += close - open - 1;
        settled = close + 1;
      }
      hash = nextHash(close, length);
    }
    if (settled > 0) {
      System.arraycopy(bytes, settled, bytes, kept, length - settled);
    }
    return kept + length - settled;
  }

  private int nextHash(int from, int until) {
    int at = from;
    for (; at < until - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at) ^ ('#' * ONES);
      boolean hasZeroByte = ((word - ONES) & ~word & (ONES << 7)) != 0;
      if (hasZeroByte) {
        break;
      }
    }
    while (at < until && bytes[at] != '#') {
      at++;
    }
    return at;
  }

  private boolean isSeparator(byte b) {
    return b == delimiter || b == '\n' || b == '\r';
  }

  private boolean isOrdinary(byte b) {
    return b != '"' && !isSeparator(b);
  }
}
