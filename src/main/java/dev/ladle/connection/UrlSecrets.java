package dev.ladle.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.core.Secrets;
import dev.ladle.yaml.Option;
import dev.ladle.yaml.Shape;
import java.net.URLDecoder;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The keys that people write into an address: in a query, or among a JDBC driver's options. */
public final class UrlSecrets {
  private static final Pattern QUERY =
      Pattern.compile("(?<lead>[?&])(?:(?<name>[^=&]*)=)?(?<value>[^&]*)");
  private static final Pattern DRIVER_OPTION =
      Pattern.compile("(?<lead>[;?&:])(?<name>[\\w.-]+)=(?<value>\\{[^}]*}|[^;&]*)");

  /** A service may call its key anything, so all of a query is hidden but these. */
  private static final Pattern PUBLIC =
      Pattern.compile(
          "(?i)v|alt|format|lang(uage)?|limit|(.*[_-])?(version|revision|region|locale)");

  private static final Pattern KEY =
      Pattern.compile(
          "(?i).*(key|token|secret|pass(word|wd|phrase)?|pwd|sig(nature)?|credentials?)");

  private UrlSecrets() {}

  /** Whether an option is an address, or a path that is put after one. */
  public static boolean mayBeIn(Shape.Field field) {
    return field.option().role() == Option.Role.ADDRESS || field.key().endsWith("-path");
  }

  /**
   * The address with other values for its secrets.
   *
   * @param replacement takes a parameter's name and value; null leaves the parameter out
   */
  public static String replace(
      String url, BiFunction<String, String, @Nullable String> replacement) {
    boolean jdbc = url.startsWith("jdbc:");
    int start = url.indexOf(jdbc ? ':' : '?');
    if (start < 0) {
      return url;
    }
    StringBuilder result = new StringBuilder(url.substring(0, start));
    Matcher found = (jdbc ? DRIVER_OPTION : QUERY).matcher(url.substring(start));
    while (found.find()) {
      String name = found.group("name") == null ? "" : found.group("name");
      String value = found.group("value");
      if (!value.isEmpty()
          && (jdbc ? KEY.matcher(name).matches() : !PUBLIC.matcher(name).matches())) {
        String other = replacement.apply(name, value);
        String lead = found.group().substring(0, found.group().length() - value.length());
        String opening = found.group("lead").replaceFirst("[&;]", "");
        found.appendReplacement(
            result, Matcher.quoteReplacement(other == null ? opening : lead + other));
      }
    }
    return found.appendTail(result).toString();
  }

  public static String masked(String url) {
    return replace(url, (name, value) -> Secrets.MASK);
  }

  /** Has a run mask what looks like a key. Other values would blot out ordinary words and dates. */
  static void addTo(Secrets secrets, String url) {
    replace(
        url,
        (name, value) -> {
          if (value.length() >= (KEY.matcher(name).matches() ? 6 : 20)) {
            secrets.add(value);
            secrets.add(URLDecoder.decode(value.replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8));
          }
          return value;
        });
  }
}
