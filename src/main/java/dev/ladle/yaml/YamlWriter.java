package dev.ladle.yaml;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes trees as the YAML that a person would type. */
public final class YamlWriter {
  private static final int WIDEST_FLOW = 60;
  private static final String UNPRINTABLE =
      "\\p{Cc}\\p{Cs}\\u2028\\u2029\\uFEFF\\uFFFE\\uFFFF&&[^\\n\\t]";
  private static final Pattern NEEDS_ESCAPES = Pattern.compile("[" + UNPRINTABLE + "]");
  private static final Pattern ESCAPED = Pattern.compile("[\"\\\\\\n\\t]|[" + UNPRINTABLE + "]");
  private static final Pattern NEEDS_QUOTES =
      Pattern.compile(
          "^[\\s?:,\\[\\]{}#&*!|>'\"%@`]|^-(?:\\s|$|--)|^\\.\\.\\.|[\\s:]$|: | #|[\\n\\t]"
              + "|^(?:null|<<|)$");
  private static final Pattern FLOW_SIGNS = Pattern.compile("[,\\[\\]{}?:]");

  /** Where quotes change what a JSON body means. */
  private static final Pattern TYPED = Pattern.compile("(?i)true|false|[-+.\\d][-+.\\de_]*");

  private YamlWriter() {}

  /** A whole document, or a value for a field that takes any YAML. */
  public static String document(Node node) {
    return isInline(node) ? flow(node, false) : lines(node, 0, "\n");
  }

  /** One line, fit to stand inside brackets if {@code nested}. */
  public static String flow(Node node, boolean nested) {
    return flow(node, nested, false);
  }

  /** The same text for any two trees that mean the same. */
  public static String canonical(Node node) {
    return flow(node, true, true);
  }

  private static String flow(Node node, boolean nested, boolean canonical) {
    if (node instanceof Node.Mapping mapping) {
      return mapping.entries().stream()
          .map(entry -> key(entry.key(), true) + ": " + flow(entry.value(), true, canonical))
          .collect(Collectors.joining(", ", "{", "}"));
    } else if (node instanceof Node.Scalar scalar) {
      String text = scalar.text();
      if (text == null) {
        return "null";
      }
      boolean plain = scalar.plain() || (canonical && !TYPED.matcher(text).matches());
      return plain ? key(text, nested) : quoted(text);
    }
    return node.asList().stream()
        .map(item -> flow(item, true, canonical))
        .collect(Collectors.joining(", ", "[", "]"));
  }

  public static String key(String text, boolean nested) {
    boolean quote =
        NEEDS_QUOTES.matcher(text).find()
            || NEEDS_ESCAPES.matcher(text).find()
            || (nested && FLOW_SIGNS.matcher(text).find());
    return quote ? quoted(text) : text;
  }

  /**
   * What follows the colon or dash of an entry that starts in the given column, with the space or
   * line break before it.
   */
  public static String block(Node node, int column, boolean afterDash, String newline) {
    String indent = newline + " ".repeat(column + 2);
    if (node instanceof Node.Scalar scalar && scalar.text() != null) {
      String text = scalar.text();
      if (text.isEmpty() && scalar.plain()) {
        return "";
      } else if (fitsLiteral(text)) {
        return (text.endsWith("\n") ? " |" : " |-")
            + text.lines()
                .map(line -> line.isEmpty() ? newline : indent + line)
                .collect(Collectors.joining());
      }
    }
    return isInline(node)
        ? " " + flow(node, false)
        : (afterDash ? " " : indent) + lines(node, column + 2, newline);
  }

  private static String lines(Node node, int column, String newline) {
    Stream<String> entries =
        node instanceof Node.Mapping mapping
            ? mapping.entries().stream()
                .map(
                    each ->
                        key(each.key(), false) + ":" + block(each.value(), column, false, newline))
            : node.asList().stream().map(item -> "-" + block(item, column, true, newline));
    return entries.collect(Collectors.joining(newline + " ".repeat(column)));
  }

  private static boolean isInline(Node node) {
    if (node instanceof Node.Mapping mapping) {
      return mapping.entries().isEmpty();
    }
    return node instanceof Node.Scalar
        || (node.asList().stream().allMatch(Node.Scalar.class::isInstance)
            && flow(node, false).length() <= WIDEST_FLOW);
  }

  private static boolean fitsLiteral(String text) {
    String body = text.endsWith("\n") ? text.substring(0, text.length() - 1) : text;
    return body.contains("\n") && body.equals(body.strip()) && !NEEDS_ESCAPES.matcher(text).find();
  }

  private static String quoted(String text) {
    return '"'
        + ESCAPED.matcher(text).replaceAll(found -> Matcher.quoteReplacement(escape(found.group())))
        + '"';
  }

  private static String escape(String character) {
    return switch (character) {
      case "\n" -> "\\n";
      case "\t" -> "\\t";
      case "\"", "\\" -> "\\" + character;
      default -> "\\u%04x".formatted((int) character.charAt(0));
    };
  }
}
