package dev.ladle.pipeline.format;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import dev.ladle.core.Failure;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of delimited text. An empty cell is null, and a quoted one is empty text. */
final class CsvGrid implements HeadedReader.Grid {
  /**
   * A last line of our own: the parser accepts a quote that is never closed, which would swallow
   * it.
   */
  private static final String END = "\uFFFF";

  /**
   * @param padded whether a space follows each delimiter, and is no part of the cell
   */
  record Dialect(Delimiter delimiter, char quote, boolean padded) {}

  private final String file;
  private final CsvReader<Cells> reader;
  private final Iterator<Cells> records;
  private final Handler handler;

  CsvGrid(String file, Reader text, Dialect dialect, long skippedLines) {
    this.file = file;
    handler = new Handler(dialect.padded(), skippedLines);
    reader =
        CsvReader.builder()
            .fieldSeparator(dialect.delimiter().text())
            .quoteCharacter(dialect.quote())
            .trimWhitespacesAroundQuotes(dialect.padded())
            .skipEmptyLines(false)
            .extraFieldStrategy(de.siegmar.fastcsv.reader.FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(de.siegmar.fastcsv.reader.FieldMismatchStrategy.IGNORE)
            .maxBufferSize(Cells.MOST_CHARACTERS)
            .build(handler, new Ended(text));
    records = reader.iterator();
  }

  @Override
  public @Nullable Cells next() {
    try {
      if (!records.hasNext()) {
        return null;
      }
    } catch (CsvParseException wrong) {
      throw malformed(wrong);
    }
    Cells cells = records.next();
    String last = cells.values()[cells.values().length - 1];
    if (last == null || !last.endsWith(END)) {
      return cells;
    } else if (last.equals(END)) {
      return null;
    }
    throw new Failure(
        file
            + " line "
            + cells.line()
            + ": a quote is never closed; if the file does not quote its cells, set quote: none");
  }

  private Failure malformed(CsvParseException wrong) {
    Throwable cause = wrong.getCause() == null ? wrong : wrong.getCause();
    if (cause instanceof Failure failure) {
      return new Failure(file + " line " + handler.line + ": " + failure.getMessage(), wrong);
    }
    String reason =
        String.valueOf(cause.getMessage()).contains("buffer size")
            ? "a cell is longer than the limit of 10,000,000 characters, or a quote is never closed"
            : "text follows a closing quote; a quote inside a quoted cell is written twice, and if"
                + " the file does not quote its cells, set quote: none";
    return new Failure(file + " line " + handler.line + ": " + reason, wrong);
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  private static final class Handler extends CsvCallbackHandler<Cells> {
    private final boolean padded;
    private final long skippedLines;
    private final List<@Nullable String> values = new ArrayList<>();
    private long line;
    private long characters;

    Handler(boolean padded, long skippedLines) {
      this.padded = padded;
      this.skippedLines = skippedLines;
    }

    @Override
    protected void beginRecord(long startingLine) {
      line = skippedLines + startingLine;
      characters = 0;
      values.clear();
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
      characters += length;
      if (values.size() >= Header.MOST_COLUMNS || characters > Cells.MOST_CHARACTERS) {
        throw new Failure("the line is past the limit of 10,000 cells or 10,000,000 characters");
      }
      int pad =
          padded && !quoted && length > 0 && !values.isEmpty() && buffer[offset] == ' ' ? 1 : 0;
      values.add(length == pad && !quoted ? null : new String(buffer, offset + pad, length - pad));
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {}

    @Override
    protected void setEmpty() {
      values.add(null);
    }

    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return values.size();
    }

    @Override
    protected Cells buildRecord() {
      return new Cells(values.toArray(new String[0]), null, line, null);
    }
  }

  /** The text, and then {@link #END} on a line of its own. */
  private static final class Ended extends Reader {
    private final Reader text;
    private @Nullable Reader end;
    private char last = '\n';

    Ended(Reader text) {
      this.text = text;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      if (end == null) {
        int count = text.read(buffer, offset, length);
        if (count >= 0) {
          last = count == 0 ? last : buffer[offset + count - 1];
          return count;
        }
        end = new StringReader(last == '\n' ? END : "\n" + END);
      }
      return end.read(buffer, offset, length);
    }

    @Override
    public void close() throws IOException {
      text.close();
    }
  }
}
