package dev.ladle.pipeline.format.csv;

import dev.ladle.core.Failure;
import dev.ladle.pipeline.scan.CellReader;
import dev.ladle.pipeline.scan.Cells;
import dev.ladle.pipeline.scan.TextWindow;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts delimited text between records, titles and empty ones included. It is the one stretch that
 * runs on a single core, so it looks only at quotes and line ends.
 */
final class CsvBlocks implements CellReader {
  private final TextWindow text;
  private final CsvDialect dialect;

  /** The bytes, lines and records that have been found whole. */
  private int length;

  private int lines;
  private int records;

  CsvBlocks(TextWindow text, CsvDialect dialect) {
    this.text = text;
    this.dialect = dialect;
  }

  @Override
  public @Nullable List<String> header() {
    return null;
  }

  @Override
  public @Nullable Block next(int mostRecords) throws IOException {
    length = 0;
    lines = 0;
    records = 0;
    while (records < mostRecords && length < BLOCK_BYTES) {
      if (!passRecord()) {
        requireShort(text.start() + length, text.end());
        if (!text.fill()) {
          passLast();
          break;
        }
      }
    }
    if (length == 0) {
      return null;
    }
    long line = text.line();
    return new CsvScanner(text.file(), dialect, text.take(length, lines), line, records)::scan;
  }

  /** Moves past the next record if all of it has been read, and the byte after it. */
  private boolean passRecord() {
    byte[] bytes = text.bytes();
    int record = text.start() + length;
    int until = text.end() - 1;
    int breaks = 0;
    boolean quoted = false;
    for (int at = record; (at = dialect.nextQuoteOrLineEnd(bytes, at, until)) < until; at++) {
      if (bytes[at] != dialect.quote) {
        breaks += CsvDialect.endsLine(bytes, at, until + 1) ? 1 : 0;
        if (!quoted && CsvDialect.endsLine(bytes, at, until + 1)) {
          requireShort(record, at);
          length = at + 1 - text.start();
          lines += breaks;
          records++;
          return true;
        }
      } else if (!quoted) {
        quoted = dialect.opensCell(bytes, record, at);
      } else if (bytes[at + 1] == dialect.quote) {
        at++;
      } else {
        quoted = false;
      }
    }
    return false;
  }

  private void passLast() {
    records++;
    length = text.end() - text.start();
  }

  private void requireShort(int from, int until) {
    if (until - from > Cells.MOST_CHARACTERS && text.isTooLong(from, until)) {
      throw new Failure(
          "%s line %d: the line is longer than the limit of 10,000,000 characters, or a quote is never closed"
              .formatted(text.file(), text.line() + lines));
    }
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
