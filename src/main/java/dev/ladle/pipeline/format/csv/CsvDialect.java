package dev.ladle.pipeline.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.data.Bytes;
import java.util.Arrays;

/** How one file splits and quotes its cells. */
final class CsvDialect {
  final Delimiter delimiter;
  final byte[] separator;
  final byte quote;

  /** Whether a space follows each delimiter, and is no part of the cell. */
  final boolean padded;

  CsvDialect(Delimiter delimiter, CsvFormat.Quote quote, boolean padded) {
    this.delimiter = delimiter;
    this.separator = delimiter.text().getBytes(UTF_8);
    this.quote = quote.character;
    this.padded = padded;
  }

  boolean isSeparatorAt(byte[] bytes, int at) {
    return bytes[at] == separator[0]
        && (separator.length == 1
            || Arrays.equals(
                bytes,
                at,
                Math.min(bytes.length, at + separator.length),
                separator,
                0,
                separator.length));
  }

  /** Whether the quote at a place is the first thing in its cell. Any other is plain text. */
  boolean opensCell(byte[] bytes, int record, int place) {
    int at = place;
    while (at > record && !endsCell(bytes, record, at) && padded && bytes[at - 1] == ' ') {
      at--;
    }
    return at == record || endsCell(bytes, record, at);
  }

  private boolean endsCell(byte[] bytes, int record, int at) {
    return at - separator.length >= record && isSeparatorAt(bytes, at - separator.length);
  }

  /** The place of the next quote or line break; else {@code until}. */
  int nextQuoteOrLineEnd(byte[] bytes, int from, int until) {
    return Bytes.findOrLineEnd(bytes, from, until, quote, quote);
  }

  /**
   * Whether the line break at a place is the last byte of a line's end, as a CR before LF is not.
   */
  static boolean endsLine(byte[] bytes, int at, int until) {
    return bytes[at] == '\n' || at + 1 == until || bytes[at + 1] != '\n';
  }
}
