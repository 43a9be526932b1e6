package dev.ladle.console.text;

import dev.ladle.yaml.Node;
import dev.ladle.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Changes to single parts of YAML text, gathered and then made at once. */
final class Splices {
  private record Splice(int start, int end, String text) {}

  private static final Pattern OPENING_COMMENT =
      Pattern.compile("(?:[ \\t]+[&|>]\\S*)*([ \\t]+#[^\\r\\n]*)");

  private final String text;
  private final String newline;
  private final List<Splice> splices = new ArrayList<>();

  Splices(String text) {
    this.text = text;
    this.newline = text.contains("\r\n") ? "\r\n" : "\n";
  }

  boolean isEmpty() {
    return splices.isEmpty();
  }

  String apply() {
    StringBuilder result = new StringBuilder();
    int done = 0;
    splices.sort(Comparator.comparingInt(Splice::start));
    for (Splice splice : splices) {
      result.append(text, done, splice.start()).append(splice.text());
      done = splice.end();
    }
    return result.append(text, done, text.length()).toString();
  }

  /** Writes another value for a part, which keeps its anchor and the comment on its line. */
  void replace(Extent parent, Extent.Part part, Node value) {
    Extent old = part.value();
    String anchor = old.anchor() == null ? "" : "&" + old.anchor() + " ";
    if (parent.form() == Extent.Form.FLOW) {
      String gap = old.start() == old.end() ? " " : "";
      add(old.start(), old.end(), gap + anchor + YamlWriter.flow(value, true));
      return;
    }
    boolean dash = part.keyEnd() == part.start();
    String written =
        YamlWriter.block(value, column(part.start()), dash && anchor.isEmpty(), newline);
    Matcher opening = OPENING_COMMENT.matcher(text).region(part.opened(), text.length());
    int end = lineEnd(old.end());
    String comment = opening.lookingAt() ? opening.group(1) : text.substring(old.end(), end);
    int firstLine = written.contains(newline) ? written.indexOf(newline) : written.length();
    String gap = text.substring(part.opened(), Math.max(part.opened(), old.start() - 1));
    add(
        part.opened(),
        end,
        (gap.matches(" *") && written.startsWith(" ") && !dash ? gap : "")
            + (" " + anchor).stripTrailing()
            + written.substring(0, firstLine)
            + comment
            + written.substring(firstLine));
  }

  void rename(Extent parent, Extent.Part part, String key) {
    add(part.start(), part.keyEnd(), YamlWriter.key(key, parent.form() == Extent.Form.FLOW));
  }

  /** Adds an entry, or for a null key an item, in the style of its neighbour. */
  void insert(Extent parent, int index, @Nullable String key, Node value) {
    Extent.Part neighbour = parent.parts().get(Math.max(0, index - 1));
    boolean flow = parent.form() == Extent.Form.FLOW;
    String opening = key == null ? (flow ? "" : "-") : YamlWriter.key(key, flow) + ":";
    int column = column(neighbour.start());
    boolean oneLine = flow || (key == null && neighbour.value().form() == Extent.Form.FLOW);
    String written =
        oneLine
            ? (opening + " " + YamlWriter.flow(value, flow)).stripLeading()
            : opening + YamlWriter.block(value, column, key == null, newline);
    String separator = flow ? ", " : newline + " ".repeat(column);
    if (index == 0) {
      // The comments above a part are its own, but those that open the text are about all of it.
      int above = whole(parent, neighbour).start();
      int start = above == 0 ? neighbour.start() : above;
      add(start, start, written + separator);
    } else {
      int end = flow ? neighbour.value().end() : lineEnd(neighbour.value().end());
      add(end, end, separator + written);
    }
  }

  /** Removes a part with the comment on its own line. Comments above it stay. */
  void remove(Extent parent, int index) {
    Extent.Part part = parent.parts().get(index);
    int end = part.value().end();
    if (parent.form() == Extent.Form.BLOCK) {
      int lineStart = part.start() - column(part.start());
      int nextLine = text.indexOf('\n', end) + 1;
      if (text.substring(lineStart, part.start()).isBlank()) {
        add(lineStart, nextLine, "");
      } else {
        add(part.start(), afterSpaces(nextLine), "");
      }
    } else if (index < parent.parts().size() - 1) {
      int comma = Extent.skip(text, end);
      int next = afterSpaces(comma + 1);
      add(part.start(), end, "");
      add(comma, text.charAt(next) == '#' ? comma + 1 : next, "");
    } else {
      int comma = Extent.skip(text, parent.parts().get(index - 1).value().end());
      add(comma, afterSpaces(comma + 1) == part.start() ? part.start() : comma + 1, "");
      add(part.start(), end, "");
    }
  }

  /** Removes a part of a block that has its line to itself, and the comments above it too. */
  void removeWhole(Extent parent, int index) {
    Splice whole = whole(parent, parent.parts().get(index));
    add(whole.start() - column(whole.start()), text.indexOf('\n', whole.end()) + 1, "");
  }

  /** Exchanges two items of a list, each with the comments above and beside it. */
  void swap(Extent parent, int first, int second) {
    Splice one = whole(parent, parent.parts().get(first));
    Splice other = whole(parent, parent.parts().get(second));
    add(one.start(), one.end(), other.text());
    add(other.start(), other.end(), one.text());
  }

  /** Writes the first entries of a document that has none. */
  void append(Node.Mapping entries, @Nullable Extent empty) {
    String written = YamlWriter.document(entries).replace("\n", newline);
    if (empty == null) {
      add(text.length(), text.length(), written + newline);
    } else {
      add(empty.start(), empty.end(), written);
    }
  }

  private Splice whole(Extent parent, Extent.Part part) {
    int start = part.start();
    int end = part.value().end();
    if (parent.form() == Extent.Form.BLOCK) {
      end = lineEnd(end);
      int column = column(start);
      while (start > column && text.substring(start - column, start).isBlank()) {
        int above = start - column - 1 - column(start - column - 1);
        if (!text.startsWith(" ".repeat(column) + "#", above)) {
          break;
        }
        start = above + column;
      }
    }
    return new Splice(start, end, text.substring(start, end));
  }

  private void add(int start, int end, String written) {
    splices.add(new Splice(start, end, written));
  }

  private int column(int index) {
    return index - text.lastIndexOf('\n', index - 1) - 1;
  }

  private int lineEnd(int index) {
    int end = text.indexOf('\n', index);
    return end > index && text.charAt(end - 1) == '\r' ? end - 1 : end;
  }

  private int afterSpaces(int index) {
    int at = index;
    while (at < text.length() && text.charAt(at) == ' ') {
      at++;
    }
    return at;
  }
}
