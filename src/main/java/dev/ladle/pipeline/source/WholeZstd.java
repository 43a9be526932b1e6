package dev.ladle.pipeline.source;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** The library's own stream ends quietly where a later frame is cut short. This one fails. */
final class WholeZstd extends InputStream {
  private final InputStream in;
  private final byte[] chunk;
  private final ByteBuffer packed;
  private final ByteBuffer plain;
  private final ZstdDecompressCtx context = new ZstdDecompressCtx();
  private boolean frameEnded;

  WholeZstd(InputStream in, int buffer) {
    this.in = in;
    chunk = new byte[buffer];
    packed = ByteBuffer.allocateDirect(buffer).flip();
    plain = ByteBuffer.allocateDirect(buffer).flip();
  }

  @Override
  public int read() throws IOException {
    return fill() ? plain.get() & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int from, int most) throws IOException {
    if (!fill()) {
      return -1;
    }
    int count = Math.min(most, plain.remaining());
    plain.get(into, from, count);
    return count;
  }

  private boolean fill() throws IOException {
    while (!plain.hasRemaining()) {
      if (!packed.hasRemaining()) {
        packed.clear().put(chunk, 0, Math.max(0, in.read(chunk))).flip();
      }
      boolean last = !packed.hasRemaining();
      if (last && frameEnded) {
        return false;
      }
      try {
        frameEnded = context.decompressDirectByteBufferStream(plain.clear(), packed);
      } catch (ZstdException broken) {
        throw new IOException(broken.getMessage(), broken);
      }
      if (!plain.flip().hasRemaining() && last && !frameEnded) {
        throw new EOFException();
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    context.close();
    in.close();
  }
}
