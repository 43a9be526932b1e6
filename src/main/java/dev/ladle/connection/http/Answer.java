package dev.ladle.connection.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.ladle.core.Json;
import dev.ladle.core.Secrets;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.nio.charset.Charset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a server answered.
 *
 * @param uri where it came from, after any redirects
 * @param body empty if it was saved to a file; just the start of a refusal
 */
public record Answer(URI uri, int status, HttpHeaders headers, byte[] body) {
  private static final Pattern CHARSET = Pattern.compile("(?i)charset=\"?([\\w.:-]+)");
  private static final Pattern MARKUP =
      Pattern.compile("(?is)<(script|style)\\b.*?(?:</\\1>|$)|<[^<>]*>");
  private static final int MOST_SHOWN = 500;

  public boolean succeeded() {
    return status / 100 == 2;
  }

  public String header(String name) {
    return headers.firstValue(name).orElse("");
  }

  public String text() {
    Matcher named = CHARSET.matcher(header("Content-Type"));
    boolean known = named.find() && Charset.isSupported(named.group(1));
    return new String(body, known ? Charset.forName(named.group(1)) : UTF_8);
  }

  /** The missing node if the body is not JSON. */
  public JsonNode json() {
    try {
      return Json.MAPPER.readTree(text());
    } catch (IOException other) {
      return MissingNode.getInstance();
    }
  }

  /** The status and the start of the body, on one line. */
  public String reason(Secrets secrets) {
    // Masking comes first: a secret that was cut short would not be found.
    String text = secrets.mask(text());
    if (header("Content-Type").contains("html")) {
      text = MARKUP.matcher(text).replaceAll(" ");
    }
    text = text.replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
    return status
        + (text.isEmpty() ? "" : ": ")
        + (text.length() > MOST_SHOWN ? text.substring(0, MOST_SHOWN) + "…" : text);
  }
}
