package dev.ladle.console.text;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;

/**
 * Where a value stands in YAML text.
 *
 * @param end just after its last character, before any comment or line break
 */
record Extent(Form form, int start, int end, @Nullable String anchor, List<Part> parts) {
  /** How a value is written. Only the last two can be edited part by part. */
  enum Form {
    WHOLE,
    FLOW,
    BLOCK
  }

  /**
   * An entry of a mapping or an item of a list.
   *
   * @param start where its key or dash is
   * @param opened just after its colon or dash
   */
  record Part(String key, int start, int keyEnd, int opened, Extent value) {}

  /** The top value of valid YAML, or null if there is none. */
  static @Nullable Extent of(String text) {
    LoaderOptions limits = new LoaderOptions();
    Iterator<Event> events = new Yaml(limits).parse(new StringReader(text)).iterator();
    while (events.hasNext()) {
      if (events.next() instanceof NodeEvent first) {
        return new Scanner(text, events).value(first);
      }
    }
    return null;
  }

  /** The first position from {@code index} that is not space, a comment, an anchor or a tag. */
  static int skip(String text, int index) {
    int at = index;
    while (at < text.length() && " \t\r\n#&!".indexOf(text.charAt(at)) >= 0) {
      String until = text.charAt(at) == '#' ? "\r\n" : " \t\r\n";
      do {
        at++;
      } while (at < text.length()
          && until.indexOf(text.charAt(at - 1)) < 0
          && until.indexOf(text.charAt(at)) < 0);
    }
    return at;
  }

  private static final class Scanner {
    private final String text;
    private final Iterator<Event> events;
    private int codePoints;
    private int offset;

    Scanner(String text, Iterator<Event> events) {
      this.text = text;
      this.events = events;
    }

    /** Marks count code points, and strings count UTF-16 units. */
    private int at(Mark mark) {
      offset = text.offsetByCodePoints(offset, mark.getIndex() - codePoints);
      codePoints = mark.getIndex();
      return offset;
    }

    Extent value(Event event) {
      int start = at(event.getStartMark());
      String anchor = event instanceof AliasEvent ? null : ((NodeEvent) event).getAnchor();
      if (!(event instanceof CollectionStartEvent collection)) {
        int end = at(event.getEndMark());
        while (end > start && " \t\r\n".indexOf(text.charAt(end - 1)) >= 0) {
          end--;
        }
        return new Extent(Form.WHOLE, start, end, anchor, List.of());
      }
      List<Part> parts = new ArrayList<>();
      int end = start;
      Event next = events.next();
      for (; !(next instanceof CollectionEndEvent); next = events.next()) {
        Part part = event instanceof MappingStartEvent ? entry(next) : item(next, collection, end);
        parts.add(part);
        end = part.value().end();
      }
      if (!collection.isFlow()) {
        return new Extent(Form.BLOCK, start, end, anchor, parts);
      }
      // The pair in [a: b] is a mapping without braces.
      boolean bracketed = "[{".indexOf(text.charAt(skip(text, start))) >= 0;
      return bracketed
          ? new Extent(Form.FLOW, start, at(next.getEndMark()), anchor, parts)
          : new Extent(Form.WHOLE, start, end, anchor, List.of());
    }

    private Part entry(Event event) {
      Extent key = value(event);
      String name = event instanceof ScalarEvent scalar ? scalar.getValue() : "";
      return new Part(
          name, key.start(), key.end(), skip(text, key.end()) + 1, value(events.next()));
    }

    private Part item(Event event, CollectionStartEvent list, int previousEnd) {
      Extent value = value(event);
      int start = list.isFlow() ? value.start() : skip(text, previousEnd);
      return new Part("", start, start, list.isFlow() ? start : start + 1, value);
    }
  }
}
