package dev.ladle.pipeline.script;

import dev.ladle.core.Cancellation;
import dev.ladle.variable.Template;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.ContextFactory;
import org.mozilla.javascript.ScriptableObject;

/**
 * JavaScript with no files, network or Java, which a cancel stops even in an endless loop. For the
 * thread that opens it.
 */
public final class Sandbox implements AutoCloseable {
  private static final char HOLE = '\uFFFC';

  private static final String REGEX_LITERAL =
      "(?<=[(,=:!&|?{;]\\s{0,20})/(?:\\\\.|\\[(?:\\\\.|[^\\]\\\\\\n])*+]|[^/\\\\\\n])++/";

  private final Context context;
  private final ScriptableObject globals;

  /** An Error, since a script's own catch would take any exception. */
  private static final class Halt extends Error {
    Halt() {
      super("cancelled", null, false, false);
    }
  }

  public Sandbox(Cancellation cancellation, ZoneId zone) {
    ContextFactory factory =
        new ContextFactory() {
          @Override
          protected boolean hasFeature(Context context, int feature) {
            return feature != Context.FEATURE_E4X && super.hasFeature(context, feature);
          }

          @Override
          protected void observeInstructionCount(Context context, int count) {
            if (cancellation.isCancelled()) {
              throw new Halt();
            }
          }
        };
    context = factory.enterContext();
    context.setLanguageVersion(Context.VERSION_ES6);
    context.setClassShutter(name -> false);
    context.setInstructionObserverThreshold(100_000);
    context.setTimeZone(java.util.TimeZone.getTimeZone(zone.normalized()));
    globals = context.initSafeStandardObjects();
  }

  public Context context() {
    return context;
  }

  public ScriptableObject globals() {
    return globals;
  }

  /**
   * A script's code, in which each variable is part of the string that it stands in, or else a
   * string of its own.
   */
  public static String expand(Template code) {
    Deque<String> values = new ArrayDeque<>();
    String marked =
        code.escaped(
            value -> {
              values.add(value);
              return String.valueOf(HOLE);
            });
    Matcher token =
        Pattern.compile(
                "//[^\\n]*+|/\\*(?s:.*?)\\*/|"
                    + REGEX_LITERAL
                    + "|(['\"`])(?:\\\\(?s:.)|(?!\\1)[^\\\\])*+\\1|"
                    + HOLE)
            .matcher(marked);
    return token.replaceAll(
        found -> {
          String text = found.group().length() == 1 ? "\"" + HOLE + "\"" : found.group();
          return Matcher.quoteReplacement(
              Pattern.compile(String.valueOf(HOLE))
                  .matcher(text)
                  .replaceAll(hole -> Matcher.quoteReplacement(escape(values.poll()))));
        });
  }

  /** Every character is escaped, so that a value is no code even if its place was misjudged. */
  private static String escape(@Nullable String value) {
    return value == null
        ? String.valueOf(HOLE)
        : value
            .chars()
            .mapToObj(c -> String.format(Locale.ROOT, "\\u%04x", c))
            .collect(Collectors.joining());
  }

  @Override
  public void close() {
    context.close();
  }
}
