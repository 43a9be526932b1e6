package dev.ladle.connection.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.core.Failure;
import dev.ladle.data.BadValue;
import dev.ladle.yaml.Checked;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Building and comparing web addresses. */
public final class Urls {
  private static final Pattern UNSAFE =
      Pattern.compile("%(?!\\p{XDigit}{2})|[^\\w%/?:@!$&'()*+,;=.~-]");
  private static final Pattern WEB = Pattern.compile("(?i)(https?://[^/?#]*)([^#]*).*");
  private static final Pattern DOTS = Pattern.compile("(?i)/(?:\\.|%2e){1,2}(?:[/;]|$)");

  private Urls() {}

  /** A value, for any part of an address. */
  public static String encode(String value) {
    return URLEncoder.encode(value, UTF_8).replace("+", "%20");
  }

  /** Encodes what an address cannot hold, and leaves its structure and its own escapes alone. */
  private static String tidy(String typed) {
    return UNSAFE.matcher(typed).replaceAll(unsafe -> encode(unsafe.group()));
  }

  /** The message never repeats the text, which may be a secret. */
  public static URI parse(String text) {
    Matcher parts = WEB.matcher(text.strip());
    if (!parts.matches()) {
      throw new Failure("a web address starts with https:// or http://");
    }
    try {
      URI uri = new URI(parts.group(1) + tidy(parts.group(2)));
      if (parts.group(1).contains("@")) {
        throw new Failure("a web address cannot hold a user or password; they have their own keys");
      } else if (uri.getHost() == null || uri.getPort() > 0xffff) {
        throw new Failure("the web address has no valid host name and port");
      }
      return uri;
    } catch (URISyntaxException wrong) {
      throw new Failure("the web address is not valid: " + wrong.getReason());
    }
  }

  /** Objects to a key whose value is not a web address. */
  public static void check(String key, @Nullable String text, Checked.Objections objections) {
    // A draft still holds its ${env:…}.
    if (text != null && !text.contains("${")) {
      try {
        parse(text);
      } catch (Failure wrong) {
        objections.add(key, key + ": " + wrong.getMessage());
      }
    }
  }

  /** Scheme, host and port: the reach of a connection's credentials. */
  public static String origin(URI uri) {
    String scheme = uri.getScheme().toLowerCase(Locale.ROOT);
    boolean usual = uri.getPort() < 0 || uri.getPort() == (scheme.equals("https") ? 443 : 80);
    return scheme
        + "://"
        + uri.getHost().toLowerCase(Locale.ROOT)
        + (usual ? "" : ":" + uri.getPort());
  }

  /** A path, perhaps with a query, put after a base address. It cannot climb out of that. */
  public static URI below(URI base, String typed) {
    if (WEB.matcher(typed).matches()) {
      URI whole = parse(typed);
      if (!origin(whole).equals(origin(base))) {
        throw new Failure(
            "the path leads to %s, and its connection is for %s; make a connection for that address"
                .formatted(origin(whole), origin(base)));
      }
      return whole;
    }
    String[] pathAndQuery = tidy(typed).split("\\?", 2);
    String path =
        pathAndQuery[0].isEmpty() || pathAndQuery[0].startsWith("/")
            ? pathAndQuery[0]
            : "/" + pathAndQuery[0];
    if (DOTS.matcher(path).find()) {
      throw new BadValue(
          "the path " + path + " has . or .. as a segment, which would lead elsewhere");
    }
    String start = path.isEmpty() ? base.getRawPath() : base.getRawPath().replaceFirst("/$", "");
    return join(
        base, start + path, Stream.concat(parameters(base), Stream.of(pathAndQuery).skip(1)));
  }

  /** Where a redirect or a link leads from the address that gave it. */
  public static URI follow(URI from, String reference) {
    String target = reference.strip();
    if (target.startsWith("//")) {
      return parse(from.getScheme() + ":" + target);
    } else if (target.matches("(?s)\\p{Alpha}[\\w+.-]*:.*")) {
      return parse(target);
    }
    String relative = tidy(target.replaceFirst("(?s)#.*", ""));
    String path = from.getRawPath().isEmpty() ? "/" : from.getRawPath();
    // URI.resolve drops the last segment before a bare query, against RFC 3986.
    String start =
        relative.startsWith("/")
            ? ""
            : relative.isEmpty() || relative.startsWith("?")
                ? path
                : path.substring(0, path.lastIndexOf('/') + 1);
    return URI.create(origin(from) + start + relative).normalize();
  }

  /** The address with one parameter of its query set. */
  public static URI with(URI uri, String name, String value) {
    Stream<String> others =
        parameters(uri)
            .filter(each -> !java.net.URLDecoder.decode(each.split("=", 2)[0], UTF_8).equals(name));
    return join(
        uri,
        uri.getRawPath(),
        Stream.concat(others, Stream.of(encode(name) + "=" + encode(value))));
  }

  private static Stream<String> parameters(URI uri) {
    return uri.getRawQuery() == null ? Stream.empty() : Stream.of(uri.getRawQuery().split("&"));
  }

  private static URI join(URI base, String path, Stream<String> parameters) {
    String query = parameters.filter(each -> !each.isEmpty()).collect(Collectors.joining("&"));
    return URI.create(origin(base) + path + (query.isEmpty() ? "" : "?" + query));
  }
}
