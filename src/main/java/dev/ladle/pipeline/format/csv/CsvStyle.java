package dev.ladle.pipeline.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.data.Bytes;
import dev.ladle.data.Column;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.data.TextBytes;
import dev.ladle.data.Values;
import dev.ladle.data.batch.Batch;
import dev.ladle.data.batch.ColumnVector;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** How rows are written as delimited text. Cells are quoted only where needed. */
public final class CsvStyle {
  private final String delimiter;
  private final boolean forSpreadsheet;
  private final byte[] between;
  private final byte[] ending;

  /** Whether the delimiter is one byte that no number, date or time can hold. */
  private final boolean usual;

  public CsvStyle(Delimiter delimiter, String newline, boolean forSpreadsheet) {
    this.delimiter = delimiter.text();
    this.forSpreadsheet = forSpreadsheet;
    between = this.delimiter.getBytes(UTF_8);
    ending = newline.getBytes(UTF_8);
    usual = Delimiter.USUAL.contains(delimiter);
  }

  /** Adds a line for each row, with its end. */
  public void write(Batch batch, TextBytes out) {
    ColumnVector[] vectors = batch.vectors();
    boolean[] bare = new boolean[vectors.length];
    for (int column = 0; column < bare.length; column++) {
      bare[column] = usual && !ColumnVector.holdsBytes(vectors[column].type());
    }
    for (int row = 0; row < batch.size(); row++) {
      line(vectors, bare, row, out);
    }
  }

  private void line(ColumnVector[] vectors, boolean[] bare, int row, TextBytes out) {
    for (int column = 0; column < vectors.length; column++) {
      if (column > 0) {
        out.add(between);
      }
      boolean present = !vectors[column].isNull(row);
      if (present && bare[column]) {
        out.addValue(vectors[column], row);
      } else if (present) {
        text(vectors[column], row, out);
      }
    }
    out.add(ending);
  }

  private void text(ColumnVector vector, int row, TextBytes out) {
    ColumnType.Family family = vector.type().family();
    boolean text = family == ColumnType.Family.TEXT || family == ColumnType.Family.JSON;
    byte[] bytes = vector.bytes();
    if (text && usual && !forSpreadsheet) {
      int start = vector.start(row);
      int end = vector.end(row);
      cell(
          bytes,
          start,
          end,
          start == end || Bytes.findOrLineEnd(bytes, start, end, between[0], (byte) '"') < end,
          out);
    } else {
      String written = Values.text(Objects.requireNonNull(vector.get(row)));
      String safe = text && forSpreadsheet ? Values.forSpreadsheet(written) : written;
      byte[] encoded = safe.getBytes(UTF_8);
      cell(encoded, 0, encoded.length, needsQuotes(safe), out);
    }
  }

  /** Part of a long delimiter at a cell's edge could join with the real one. */
  private boolean needsQuotes(String text) {
    String special = "\"\r\n" + delimiter.charAt(0) + delimiter.charAt(delimiter.length() - 1);
    return text.isEmpty() || text.chars().anyMatch(c -> special.indexOf(c) >= 0);
  }

  private static void cell(byte[] bytes, int from, int until, boolean quoted, TextBytes out) {
    if (!quoted) {
      out.add(bytes, from, until);
      return;
    }
    out.add((byte) '"');
    for (int at = from, quote; at < until; at = quote + 1) {
      quote = Bytes.find(bytes, at, until, (byte) '"');
      out.add(bytes, at, Math.min(until, quote + 1));
      if (quote < until) {
        out.add((byte) '"');
      }
    }
    out.add((byte) '"');
  }

  /** A line of texts, with its end. */
  public String line(Row row) {
    Columns columns =
        new Columns(
            IntStream.range(0, row.size())
                .mapToObj(at -> new Column(String.valueOf(at), ColumnType.TEXT))
                .toList());
    TextBytes line = new TextBytes(128);
    write(
        new Batch(
            columns, List.of(Row.of(IntStream.range(0, row.size()).mapToObj(row::text).toArray()))),
        line);
    return line.toString();
  }

  public String header(Columns columns) {
    return line(Row.of(columns.names().toArray()));
  }
}
