package dev.ladle.pipeline.source;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Java's gzip ends quietly at a later member whose header is damaged or cut. This one fails. */
final class WholeGzip extends GZIPInputStream {
  private static final int TRAILER_BYTES = 8;

  private final Path file;
  private long filledTo;

  WholeGzip(Path file, InputStream packed, int buffer) throws IOException {
    super(new Counted(packed), buffer);
    this.file = file;
  }

  @Override
  protected void fill() throws IOException {
    super.fill();
    filledTo = ((Counted) in).count;
  }

  @Override
  public int read(byte[] into, int from, int most) throws IOException {
    boolean ended = eos;
    int count = super.read(into, from, most);
    if (eos && !ended) {
      requireOnlyPadding(filledTo - inf.getRemaining() + TRAILER_BYTES);
    }
    return count;
  }

  private void requireOnlyPadding(long end) throws IOException {
    try (InputStream rest = new BufferedInputStream(Files.newInputStream(file))) {
      rest.skipNBytes(end);
      for (int next = rest.read(); next >= 0; next = rest.read()) {
        if (next != 0 && next != '\r' && next != '\n') {
          throw new ZipException("bytes after the last whole member");
        }
      }
    }
  }

  private static final class Counted extends FilterInputStream {
    long count;

    Counted(InputStream in) {
      super(in);
    }

    @Override
    public int read() throws IOException {
      int next = in.read();
      count += next < 0 ? 0 : 1;
      return next;
    }

    @Override
    public int read(byte[] into, int from, int most) throws IOException {
      int got = in.read(into, from, most);
      count += Math.max(got, 0);
      return got;
    }
  }
}
