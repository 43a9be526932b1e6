package dev.ladle.connection.http;

import dev.ladle.core.Failure;
import dev.ladle.data.Encoding;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the encoding of an answer's body. */
public final class BodyText {
  /** Opens the body from its start. */
  public interface Bytes {
    InputStream open() throws IOException;
  }

  private static final Pattern CHARSET = Pattern.compile("(?i)charset\\s*=\\s*[\"']?([\\w.:-]+)");

  private BodyText() {}

  /** By its byte order mark, or else as its Content-Type declares, or else UTF-8. */
  public static Encoding encoding(String contentType, Bytes body) throws IOException {
    String start;
    try (InputStream in = body.open()) {
      start = HexFormat.of().formatHex(in.readNBytes(3));
    }
    if (start.startsWith("fffe") || start.startsWith("feff")) {
      return Encoding.parse("UTF-16");
    }
    Encoding declared = start.equals("efbbbf") ? Encoding.DEFAULT : declared(contentType);
    // Many servers say Latin-1 by default, whatever they send.
    return declared.charset().name().equals("windows-1252") && isUtf8(body)
        ? Encoding.DEFAULT
        : declared;
  }

  private static Encoding declared(String contentType) {
    Matcher named = CHARSET.matcher(contentType);
    try {
      return named.find() ? Encoding.parse(named.group(1)) : Encoding.DEFAULT;
    } catch (Failure unknown) {
      // Such as utf8mb4. If the body is not UTF-8 either, reading it says so.
      return Encoding.DEFAULT;
    }
  }

  private static boolean isUtf8(Bytes body) throws IOException {
    try (Reader text = Encoding.DEFAULT.reader(body.open())) {
      text.transferTo(Writer.nullWriter());
      return true;
    } catch (CharacterCodingException other) {
      return false;
    }
  }

  /** What to say of a body with bytes outside its encoding. */
  public static String mismatch(Encoding encoding) {
    return "is not %s text; the service must name its charset in Content-Type".formatted(encoding);
  }
}
