package dev.ladle.pipeline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.core.Cancellation;
import dev.ladle.data.Column;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.data.TextBytes;
import dev.ladle.data.Values;
import dev.ladle.pipeline.Plan;
import dev.ladle.pipeline.sql.Sql;
import java.nio.file.Path;
import java.util.StringJoiner;

/**
 * How rows are written as delimited text, in Java and in SQL alike. Cells are quoted only where
 * needed.
 */
public final class CsvStyle {
  private final String delimiter;
  private final String newline;
  private final boolean forSpreadsheet;
  private final byte[] between;
  private final byte[] ending;

  /** Whether the delimiter is one that no number, date or time can hold. */
  private final boolean usual;

  public CsvStyle(Delimiter delimiter, String newline, boolean forSpreadsheet) {
    this.delimiter = delimiter.text();
    this.newline = newline;
    this.forSpreadsheet = forSpreadsheet;
    between = this.delimiter.getBytes(UTF_8);
    ending = newline.getBytes(UTF_8);
    usual = this.delimiter.length() == 1 && ",;|\t".contains(this.delimiter);
  }

  /** Adds a line, with its end. */
  public void write(Row row, TextBytes out) {
    for (int index = 0; index < row.size(); index++) {
      if (index > 0) {
        out.add(between);
      }
      Object cell = row.get(index);
      if (cell instanceof String text) {
        quote(forSpreadsheet ? Values.forSpreadsheet(text) : text, out);
      } else if (cell != null && usual && !(cell instanceof byte[])) {
        out.addValue(cell);
      } else if (cell != null) {
        quote(Values.text(cell), out);
      }
    }
    out.add(ending);
  }

  /** A line, with its end. */
  public String line(Row row) {
    TextBytes line = new TextBytes(128);
    write(row, line);
    return line.toString();
  }

  public String header(Columns columns) {
    return line(Row.of(columns.names().toArray()));
  }

  private void quote(String text, TextBytes out) {
    byte[] bytes = text.getBytes(UTF_8);
    if (!needsQuotes(text)) {
      out.add(bytes);
      return;
    }
    out.add((byte) '"');
    for (byte each : bytes) {
      if (each == '"') {
        out.add(each);
      }
      out.add(each);
    }
    out.add((byte) '"');
  }

  private boolean needsQuotes(String text) {
    char first = delimiter.charAt(0);
    char last = delimiter.charAt(delimiter.length() - 1);
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == first || c == last || c == '"' || c == '\n' || c == '\r') {
        return true;
      }
    }
    return text.isEmpty();
  }

  public boolean suitsDuckDb() {
    return usual && !forSpreadsheet;
  }

  /** The plan by which DuckDB writes the file, with a header. */
  public Plan copy(Columns columns, Path file, Cancellation cancellation) {
    StringJoiner select = new StringJoiner(", ");
    for (Column column : columns) {
      String name = Sql.name(column.name());
      select.add(cell(name, column.type()) + " AS " + name);
    }
    return new Plan.Copy(
        select.toString(),
        file,
        "FORMAT csv, HEADER true, COMPRESSION 'none', DELIMITER %s, NEW_LINE '%s'"
            .formatted(Sql.string(delimiter), newline.equals("\n") ? "\\n" : "\\r\\n"),
        true,
        () -> new NeedlessQuotes(between[0]).remove(file, cancellation));
  }

  private static String cell(String name, ColumnType type) {
    String text = Sql.text(name, type);
    if (!text.equals(name + "::VARCHAR")) {
      return text;
    }
    // Beyond 18 digits a type is slow to write, though most of its values would fit them.
    if (type.family() == ColumnType.Family.DECIMAL && type.precision() > 18 && type.scale() < 10) {
      return "coalesce(try_cast(%s AS DECIMAL(18, %s))::VARCHAR, %s)"
          .formatted(name, type.scale(), text);
    }
    // The writer makes the same cast, and holds back less memory until it does.
    return name;
  }
}
