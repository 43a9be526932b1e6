package dev.ladle.pipeline.format.csv;

import dev.ladle.core.Failure;
import dev.ladle.data.Bytes;
import dev.ladle.data.Utf8;
import dev.ladle.data.codec.CellKind;
import dev.ladle.pipeline.scan.Header;
import dev.ladle.pipeline.scan.Records;
import java.io.IOException;
import java.util.List;

/**
 * Finds the cells of a block of delimited text. An empty cell is NULL, and a quoted one is empty
 * text. Doubled quotes are undone where they lie.
 */
final class CsvScanner {
  private final String file;
  private final CsvDialect dialect;
  private final byte[] bytes;
  private final int length;
  private final int count;
  private long line;
  private long recordLine;

  /**
   * @param bytes about {@code count} whole records, and one more line feed
   */
  CsvScanner(String file, CsvDialect dialect, byte[] bytes, long line, int count) {
    this.file = file;
    this.dialect = dialect;
    this.bytes = bytes;
    this.line = line;
    this.count = count;
    length = bytes.length - 1;
  }

  Records scan() throws IOException {
    Utf8.require(bytes, length);
    Records records = new Records(List.of(), bytes, length, count, widthOfFirstLine());
    for (int at = 0; at < length; ) {
      at = record(at, records);
    }
    return records;
  }

  private int widthOfFirstLine() {
    int width = 1;
    for (int at = 0; !Bytes.isLineEnd(bytes[at]); at++) {
      width += bytes[at] == dialect.separator[0] ? 1 : 0;
    }
    return Math.min(width, 1 + length / count);
  }

  /** Returns where the next record starts. */
  private int record(int from, Records records) {
    recordLine = line;
    records.begin(line);
    int at = cell(from, records, false);
    for (int cells = 1; !Bytes.isLineEnd(bytes[at]); cells++) {
      if (cells == Header.MOST_COLUMNS) {
        throw broken("the line is past the limit of 10,000 cells");
      }
      at = cell(at + dialect.separator.length, records, true);
    }
    line++;
    return bytes[at] == '\r' && bytes[at + 1] == '\n' ? at + 2 : at + 1;
  }

  /** Returns the place of the delimiter or line break that ends it. */
  private int cell(int from, Records records, boolean follows) {
    int start = from;
    if (dialect.padded) {
      int text = afterSpaces(from);
      start = bytes[text] == dialect.quote ? text : follows && text > from ? from + 1 : from;
    }
    if (bytes[start] == dialect.quote) {
      return quoted(start + 1, records);
    }
    byte separator = dialect.separator[0];
    int end = Bytes.findOrLineEnd(bytes, start, bytes.length, separator, separator);
    while (dialect.separator.length > 1 && !endsCell(end)) {
      end = Bytes.findOrLineEnd(bytes, end + 1, bytes.length, separator, separator);
    }
    records.add(start, end, end == start ? CellKind.NULL : CellKind.WRITTEN);
    return end;
  }

  private int quoted(int start, Records records) {
    int kept = start;
    int at = start;
    while (true) {
      int found = dialect.nextQuoteOrLineEnd(bytes, at, length);
      if (found == length) {
        throw broken(
            "a quote is never closed; if the file does not quote its cells, set quote: none");
      }
      boolean quote = bytes[found] == dialect.quote;
      boolean closes = quote && bytes[found + 1] != dialect.quote;
      line += !quote && CsvDialect.endsLine(bytes, found, length) ? 1 : 0;
      int stretch = found - at + (closes ? 0 : 1);
      if (kept < at) {
        System.arraycopy(bytes, at, bytes, kept, stretch);
      }
      kept += stretch;
      at = found + (quote && !closes ? 2 : 1);
      if (closes) {
        break;
      }
    }
    records.add(start, kept, CellKind.WRITTEN);
    int end = dialect.padded ? afterSpaces(at) : at;
    if (!endsCell(end)) {
      throw broken(
          "text follows a closing quote; a quote inside a quoted cell is written twice, and if the file does not quote its cells, set quote: none");
    }
    return end;
  }

  private int afterSpaces(int from) {
    int at = from;
    while (bytes[at] == ' ' && !dialect.isSeparatorAt(bytes, at)) {
      at++;
    }
    return at;
  }

  private boolean endsCell(int at) {
    return dialect.isSeparatorAt(bytes, at) || Bytes.isLineEnd(bytes[at]);
  }

  private Failure broken(String reason) {
    return new Failure(file + " line " + recordLine + ": " + reason);
  }
}
