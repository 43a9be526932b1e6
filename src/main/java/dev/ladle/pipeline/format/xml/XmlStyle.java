package dev.ladle.pipeline.format.xml;

import dev.ladle.data.BadValue;
import dev.ladle.data.Columns;
import dev.ladle.data.Encoding;
import dev.ladle.data.Row;
import java.nio.charset.Charset;
import java.util.BitSet;
import java.util.List;

/** Writes rows as XML elements, on one thread. */
public final class XmlStyle {
  private final String element;
  private final Columns columns;
  private final BitSet inTag = new BitSet();
  private final boolean omitNull;
  private final Charset written;
  private final Charset official;
  private final BitSet tried = new BitSet();
  private final BitSet held = new BitSet();

  public XmlStyle(
      String element,
      Columns columns,
      List<String> attributes,
      boolean omitNull,
      Encoding encoding) {
    this.element = element;
    this.columns = columns;
    this.omitNull = omitNull;
    written = encoding.charset();
    official = encoding.official();
    attributes.forEach(name -> inTag.set(columns.indexOf(name)));
  }

  /** Adds a row's line, or throws a {@link BadValue} part of the way through it. */
  public void write(Row row, StringBuilder out) {
    out.append("  <").append(element);
    for (int at = inTag.nextSetBit(0); at >= 0; at = inTag.nextSetBit(at + 1)) {
      String name = columns.get(at).name();
      String text = row.text(at);
      if (text != null) {
        escape(text, name, out.append(' ').append(name).append("=\""));
        out.append('"');
      }
    }
    out.append('>');
    for (int at = inTag.nextClearBit(0); at < columns.size(); at = inTag.nextClearBit(at + 1)) {
      String name = columns.get(at).name();
      String text = row.text(at);
      if (text != null) {
        out.append('<').append(name);
        escape(
            text, name, out.append(XmlReader.isIndented(text) ? " xml:space=\"preserve\">" : ">"));
        out.append("</").append(name).append('>');
      } else if (!omitNull) {
        out.append('<').append(name).append("/>");
      }
    }
    out.append("</").append(element).append(">\n");
  }

  private void escape(String text, String column, StringBuilder out) {
    for (int at = 0; at < text.length(); ) {
      int code = text.codePointAt(at);
      at += Character.charCount(code);
      switch (code) {
        case '&' -> out.append("&amp;");
        case '<' -> out.append("&lt;");
        case '>' -> out.append("&gt;");
        case '"' -> out.append("&quot;");
        case '\t', '\n', '\r' -> out.append("&#").append(code).append(';');
        default -> {
          if (code < ' ' || code == 0xFFFE || code == 0xFFFF) {
            throw new BadValue("XML cannot hold the character U+%04X".formatted(code)).in(column);
          } else if (code < 127 || survives(code)) {
            out.appendCodePoint(code);
          } else {
            out.append("&#").append(code).append(';');
          }
        }
      }
    }
  }

  /** Whether a character reads back the same by the letter of the encoding, and as in browsers. */
  private boolean survives(int code) {
    if (!tried.get(code)) {
      String character = Character.toString(code);
      byte[] bytes = character.getBytes(written);
      tried.set(code);
      held.set(
          code,
          new String(bytes, official).equals(character)
              && new String(bytes, written).equals(character));
    }
    return held.get(code);
  }
}
