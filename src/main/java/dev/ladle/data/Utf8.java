package dev.ladle.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HashSet;
import java.util.Set;

/** Checks whether bytes are UTF-8. */
public final class Utf8 {
  /** Thrown for text that was said to be in another encoding. */
  public static final class Unexpected extends CharacterCodingException {}

  private Utf8() {}

  public static void require(byte[] bytes, int until) throws CharacterCodingException {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer stretch = ByteBuffer.wrap(bytes);
    CharBuffer unused = CharBuffer.allocate(256);
    // The decoder is slow over ASCII once it has met anything else.
    for (int at = Bytes.findBeyondAscii(bytes, 0, until); at < until; ) {
      int end = at;
      while (end < until && bytes[end] < 0) {
        end++;
      }
      stretch.limit(end).position(at);
      while (stretch.hasRemaining()) {
        CoderResult result = decoder.decode(stretch, unused.clear(), true);
        if (result.isError()) {
          result.throwException();
        }
      }
      at = Bytes.findBeyondAscii(bytes, end, until);
    }
  }

  /**
   * Passes on the bytes of a legacy encoding, and throws {@link Unexpected} if they are UTF-8,
   * which most such encodings would read as other characters without complaint.
   */
  static final class Refusal extends InputStream {
    private static final int ENOUGH_CHARACTERS = 32;

    private final InputStream source;
    private final int leastCharacters;
    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private final Set<Character> seen = new HashSet<>();
    private ByteBuffer rest = ByteBuffer.allocate(0);
    private boolean ruledOut;

    /**
     * @param doubleByte whether a few of the encoding's own characters may pass for UTF-8's
     *     two-byte ones
     */
    Refusal(InputStream source, boolean doubleByte) {
      this.source = source;
      leastCharacters = doubleByte ? 4 : 1;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int from, int most) throws IOException {
      int count = source.read(bytes, from, most);
      if (ruledOut) {
        return count;
      } else if (count > 0
          && (rest.hasRemaining()
              || Bytes.findBeyondAscii(bytes, from, from + count) < from + count)) {
        rest =
            ByteBuffer.allocate(rest.remaining() + count).put(rest).put(bytes, from, count).flip();
        CharBuffer text = CharBuffer.allocate(rest.remaining());
        ruledOut = decoder.decode(rest, text, false).isError();
        text.flip().chars().filter(c -> c >= 0x80).forEach(c -> seen.add((char) c));
      }
      boolean enough = seen.size() >= leastCharacters || seen.stream().anyMatch(c -> c >= 0x800);
      if (!ruledOut
          && (count < 0 ? enough && !rest.hasRemaining() : seen.size() >= ENOUGH_CHARACTERS)) {
        throw new Unexpected();
      }
      return count;
    }

    @Override
    public void close() throws IOException {
      source.close();
    }
  }
}
