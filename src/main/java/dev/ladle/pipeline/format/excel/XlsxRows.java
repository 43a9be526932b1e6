package dev.ladle.pipeline.format.excel;

import dev.ladle.pipeline.format.excel.Cell.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** Streams the rows of one sheet of an .xlsx workbook. */
final class XlsxRows implements Workbook.Rows {
  /** Some programs save a formula's error as its text. */
  private static final Pattern ERROR = Pattern.compile("#(N/A|[A-Z/0]+[!?])");

  private final XlsxParts parts;
  private final XlsxParts.Xml xml;
  private final XlsxWorkbook.Lookups lookups;
  private int number;
  private int column;

  XlsxRows(XlsxParts parts, XlsxParts.Xml xml, XlsxWorkbook.Lookups lookups) {
    this.parts = parts;
    this.xml = xml;
    this.lookups = lookups;
  }

  @Override
  public Workbook.@Nullable Row next() throws IOException {
    try {
      while (xml.nextElement()) {
        if (xml.is("row")) {
          return row();
        } else if (!xml.is("worksheet") && !xml.is("sheetData")) {
          xml.skip();
        }
      }
      return null;
    } catch (XMLStreamException | NumberFormatException | IndexOutOfBoundsException broken) {
      throw Workbook.damaged(broken);
    }
  }

  private Workbook.Row row() throws XMLStreamException, IOException {
    String stated = xml.attribute("r", "");
    number = stated.isEmpty() ? number + 1 : Integer.parseInt(stated);
    column = -1;
    List<Cell> cells = new ArrayList<>();
    while (xml.nextChild()) {
      if (!xml.is("c")) {
        xml.skip();
        continue;
      }
      Cell cell = cell();
      if (column < 0 || column >= Cell.MOST_COLUMNS || cells.size() > Cell.MOST_COLUMNS) {
        throw Workbook.damaged(null);
      } else if (cell != null) {
        cells.add(cell);
      }
    }
    return new Workbook.Row(number, cells);
  }

  private @Nullable Cell cell() throws XMLStreamException {
    XMLStreamReader reader = xml.reader();
    String type = "n";
    int style = 0;
    column++;
    for (int at = 0; at < reader.getAttributeCount(); at++) {
      switch (reader.getAttributeLocalName(at)) {
        case "r" -> column = Cell.columnOf(reader.getAttributeValue(at));
        case "t" -> type = reader.getAttributeValue(at);
        case "s" -> style = parse(reader.getAttributeValue(at));
        default -> {}
      }
    }
    String saved = null;
    String inline = null;
    boolean computed = false;
    while (xml.nextChild()) {
      if (xml.is("v")) {
        saved = reader.getElementText();
      } else if (xml.is("is")) {
        inline = xml.richText();
      } else {
        computed |= xml.is("f");
        xml.skip();
      }
    }
    NumberFormat format = lookups.style(style);
    if (inline != null) {
      return text(inline, format, computed);
    } else if (saved != null && (type.equals("str") || type.equals("inlineStr"))) {
      return text(XlsxParts.unescape(saved), format, computed);
    } else if (saved == null || saved.isBlank()) {
      return computed ? new Cell(column, Kind.UNSAVED, "", format, true) : null;
    }
    String value = saved.strip();
    return switch (type) {
      case "s" -> text(lookups.text(Integer.parseInt(value)), format, computed);
      case "b" ->
          new Cell(
              column,
              Kind.TRUTH,
              String.valueOf(value.equals("1") || value.equalsIgnoreCase("true")),
              format,
              computed);
      case "e" -> new Cell(column, Kind.ERROR, value, format, computed);
      case "d" -> new Cell(column, Kind.MOMENT, value, format, computed);
      default ->
          new Cell(
              column, value.startsWith("#") ? Kind.ERROR : Kind.NUMBER, value, format, computed);
    };
  }

  private static int parse(String style) {
    return style.isEmpty() ? 0 : Integer.parseInt(style);
  }

  private @Nullable Cell text(String text, NumberFormat format, boolean computed) {
    if (computed && text.isEmpty()) {
      return null;
    }
    boolean error = computed && ERROR.matcher(text).matches();
    return new Cell(column, error ? Kind.ERROR : Kind.TEXT, text, format, computed);
  }

  @Override
  public void close() throws IOException {
    parts.close();
  }
}
