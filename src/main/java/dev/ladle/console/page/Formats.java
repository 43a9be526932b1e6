package dev.ladle.console.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quarkus.qute.TemplateExtension;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Locale;

/** How pages write numbers, spans and links; in a template, as in {@code count.grouped}. */
@TemplateExtension
public final class Formats {
  private Formats() {}

  /** 1,234,567 */
  public static String grouped(Number number) {
    return String.format(Locale.ROOT, "%,d", number.longValue());
  }

  /** 0.4s, 2m 05s or 3h 20m */
  public static String brief(Duration span) {
    if (span.toHours() > 0) {
      return String.format(Locale.ROOT, "%dh %02dm", span.toHours(), span.toMinutesPart());
    }
    return span.toMinutes() > 0
        ? String.format(Locale.ROOT, "%dm %02ds", span.toMinutes(), span.toSecondsPart())
        : String.format(Locale.ROOT, "%.1fs", span.toMillis() / 1000.0);
  }

  /** Text for a URL's path or query. Slashes stay, since names and paths may hold them. */
  public static String inUrl(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("%2F", "/");
  }
}
