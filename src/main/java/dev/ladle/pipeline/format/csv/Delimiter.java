package dev.ladle.pipeline.format.csv;

import dev.ladle.core.Failure;
import java.util.List;

/** What stands between the cells of a line. */
public record Delimiter(String text) {
  public static final Delimiter COMMA = new Delimiter(",");

  /** Those that are found by themselves. */
  static final List<Delimiter> USUAL =
      List.of(COMMA, new Delimiter(";"), new Delimiter("\t"), new Delimiter("|"));

  public static Delimiter parse(String written) {
    String text = written.equals("\\t") || written.equalsIgnoreCase("tab") ? "\t" : written;
    if (text.isEmpty() || text.contains("\n") || text.contains("\r") || text.contains("\"")) {
      throw new Failure(
          "a delimiter is one or more characters, with no line break or double quote");
    }
    return new Delimiter(text);
  }

  public static List<String> suggestions() {
    return USUAL.stream().map(Delimiter::toString).toList();
  }

  @Override
  public String toString() {
    return text.equals("\t") ? "tab" : text;
  }
}
