package dev.ladle.pipeline.format;

import dev.ladle.core.Failure;
import dev.ladle.data.BadValue;
import dev.ladle.data.Encoding;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads lines whose cells have fixed widths. Spaces around a cell are padding, and a blank cell is
 * NULL.
 */
public final class FixedWidthReader implements CellReader {
  /** What a width counts. */
  public enum Unit {
    CHARACTERS,
    BYTES
  }

  private final String file;
  private final BufferedReader text;
  private final List<String> names;
  private final List<Integer> widths;
  private final @Nullable Charset countedIn;
  private final int skip;
  private long line;

  /** Whether the first line ended in a lone CR. In other files, one is part of its cell. */
  private boolean endsInCr;

  public FixedWidthReader(
      SourceFile file, Encoding encoding, Map<String, Integer> widths, Unit unit, int skip)
      throws IOException {
    this.file = file.path();
    this.text = file.text(encoding);
    this.names = List.copyOf(widths.keySet());
    this.widths = List.copyOf(widths.values());
    this.countedIn = unit == Unit.BYTES ? encoding.charset() : null;
    this.skip = skip;
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public boolean hasHeader() {
    return true;
  }

  @Override
  public @Nullable Cells next() throws IOException {
    String record;
    do {
      record = readLine();
    } while (record != null && (++line <= skip || record.isBlank()));
    return record == null ? null : cut(record);
  }

  private @Nullable String readLine() throws IOException {
    StringBuilder record = new StringBuilder();
    for (int c = text.read(); c != '\n'; c = text.read()) {
      if (c < 0) {
        return record.length() == 0 ? null : record.toString();
      } else if (c == '\r' && (endsInCr || (line == 0 && !isLineEndNext()))) {
        endsInCr = true;
        break;
      } else if (record.append((char) c).length() > Cells.MOST_CHARACTERS) {
        throw new Failure(
            file + " line " + (line + 1) + " is longer than the limit of 10,000,000 characters");
      }
    }
    return record.toString();
  }

  private boolean isLineEndNext() throws IOException {
    text.mark(1);
    int next = text.read();
    text.reset();
    return next == '\n' || next == '\r';
  }

  private Cells cut(String record) {
    @Nullable String[] values = new String[widths.size()];
    String flaw = null;
    int at = 0;
    for (int index = 0; index < values.length; index++) {
      int start = at;
      int room = widths.get(index);
      while (room > 0 && at < record.length()) {
        int c = record.codePointAt(at);
        room -=
            countedIn == null || c < 0x80 ? 1 : Character.toString(c).getBytes(countedIn).length;
        at += Character.charCount(c);
      }
      String cell = record.substring(start, at).strip();
      values[index] = cell.isEmpty() ? null : cell;
      flaw =
          room < 0 && flaw == null
              ? "column '"
                  + names.get(index)
                  + "' ends in the middle of a character; check widths and unit"
              : flaw;
    }
    if (flaw == null && !record.substring(at).isBlank()) {
      flaw =
          BadValue.shown(record.substring(at).strip())
              + " is left over after the last column; check widths and unit";
    }
    return new Cells(values, null, line, flaw);
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
