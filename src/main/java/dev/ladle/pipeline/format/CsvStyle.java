package dev.ladle.pipeline.format;

import dev.ladle.data.Column;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.data.Values;
import dev.ladle.pipeline.Plan;
import dev.ladle.pipeline.sql.Sql;
import java.nio.file.Path;
import java.util.StringJoiner;

/**
 * How rows are written as delimited text, in Java and in SQL alike. Cells are quoted only where
 * needed.
 */
public record CsvStyle(Delimiter delimiter, String newline, boolean forSpreadsheet) {
  /** A line, with its end. */
  public String line(Row row) {
    StringBuilder line = new StringBuilder();
    for (int index = 0; index < row.size(); index++) {
      line.append(index == 0 ? "" : delimiter.text());
      Object cell = row.get(index);
      if (cell != null) {
        String text = Values.text(cell);
        line.append(
            quoted(forSpreadsheet && cell instanceof String ? Values.forSpreadsheet(text) : text));
      }
    }
    return line.append(newline).toString();
  }

  public String header(Columns columns) {
    return line(Row.of(columns.names().toArray()));
  }

  private String quoted(String text) {
    char first = delimiter.text().charAt(0);
    char last = delimiter.text().charAt(delimiter.text().length() - 1);
    boolean needed = text.isEmpty();
    for (int at = 0; !needed && at < text.length(); at++) {
      char c = text.charAt(at);
      needed = c == first || c == last || c == '"' || c == '\n' || c == '\r';
    }
    return needed ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }

  /** Whether DuckDB can write this style: only text can then need quotes. */
  public boolean suitsDuckDb() {
    return !forSpreadsheet && delimiter.text().matches("[,;|\t]");
  }

  /** DuckDB would also quote any cell with a "#", so the cells are quoted here and it adds none. */
  public Plan copy(Columns columns, Path file) {
    StringJoiner select = new StringJoiner(", ");
    for (Column column : columns) {
      String text = Sql.text(Sql.name(column.name()), column.type());
      ColumnType.Family family = column.type().family();
      if (family == ColumnType.Family.TEXT
          || family == ColumnType.Family.JSON
          || family == ColumnType.Family.BINARY) {
        text =
            "CASE WHEN %1$s = '' OR contains(%1$s, %2$s) OR contains(%1$s, '\"') OR contains(%1$s, chr(10)) OR contains(%1$s, chr(13)) THEN '\"' || replace(%1$s, '\"', '\"\"') || '\"' ELSE %1$s END"
                .formatted(text, Sql.string(delimiter.text()));
      }
      select.add(text + " AS " + Sql.name(quoted(column.name())));
    }
    return new Plan.Copy(
        select.toString(),
        file,
        "FORMAT csv, HEADER true, QUOTE '', ESCAPE '', COMPRESSION 'none', DELIMITER %s, NEW_LINE '%s'"
            .formatted(Sql.string(delimiter.text()), newline.equals("\n") ? "\\n" : "\\r\\n"));
  }
}
