package dev.ladle.pipeline.format;

import dev.ladle.core.Failure;
import dev.ladle.data.Encoding;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to read delimited text. What is not given is found from each file's first lines.
 *
 * @param skip lines above the header; null to find a title
 */
public record CsvFormat(
    @Nullable Delimiter delimiter,
    Quote quote,
    Encoding encoding,
    boolean header,
    @Nullable Integer skip,
    boolean keepEmptyRows,
    List<String> declared)
    implements CellReader.Opener {

  /** What encloses a cell that holds a delimiter or a line break. */
  public enum Quote {
    DOUBLE('"'),
    SINGLE('\''),
    NONE('\uFFFE');

    private final char character;

    Quote(char character) {
      this.character = character;
    }
  }

  private static final int SAMPLE_CHARACTERS = 1 << 16;
  private static final List<String> USUAL = List.of(",", ";", "\t", "|");

  /** Excel's way to name the delimiter, on a line above the header. */
  private static final Pattern NAMED =
      Pattern.compile("\"?sep=([^\"\\r\\n])\"?\\R", Pattern.CASE_INSENSITIVE);

  @Override
  public CellReader open(SourceFile file) throws IOException {
    return opened(file).reader();
  }

  record Opened(HeadedReader reader, CsvGrid.Dialect dialect) {}

  Opened opened(SourceFile file) throws IOException {
    BufferedReader text = file.text(encoding);
    try {
      long skipped = 0;
      while (skip != null && skipped < skip && text.readLine() != null) {
        skipped++;
      }
      String sample = peek(text);
      if (sample.length() > 1 && sample.substring(0, Math.min(sample.length(), 8)).contains("\0")) {
        throw encoding.mismatch(file.path());
      }
      Matcher named = NAMED.matcher(sample);
      Delimiter given = delimiter;
      if (named.lookingAt()) {
        given = given == null ? new Delimiter(named.group(1)) : given;
        sample = sample.substring(named.end());
        text.readLine();
        skipped++;
      }
      CsvGrid.Dialect dialect = dialect(sample, given);
      var rules = new HeadedReader.Rules(header, skip == null, true, keepEmptyRows, declared);
      return new Opened(
          new HeadedReader(new CsvGrid(file.path(), text, dialect, skipped), rules), dialect);
    } catch (IOException | RuntimeException failed) {
      text.close();
      throw failed;
    }
  }

  /** The delimiter of a file, for deciding whether "1,5" can be a number. */
  public Delimiter delimiterOf(SourceFile file) {
    try {
      Opened opened = opened(file);
      opened.reader().close();
      return opened.dialect().delimiter();
    } catch (IOException failed) {
      throw CellTable.failure(file, encoding, failed);
    } catch (UncheckedIOException failed) {
      throw CellTable.failure(file, encoding, Objects.requireNonNull(failed.getCause()));
    }
  }

  /** The first whole lines, left unread. */
  private static String peek(BufferedReader text) throws IOException {
    text.mark(SAMPLE_CHARACTERS + 1);
    CharBuffer buffer = CharBuffer.allocate(SAMPLE_CHARACTERS);
    for (int read = 0; read >= 0 && buffer.hasRemaining(); ) {
      read = text.read(buffer);
    }
    text.reset();
    boolean cut = !buffer.hasRemaining();
    String sample = buffer.flip().toString();
    return cut && sample.indexOf('\n') > 0
        ? sample.substring(0, sample.lastIndexOf('\n') + 1)
        : sample;
  }

  private CsvGrid.Dialect dialect(String sample, @Nullable Delimiter given) {
    CsvGrid.Dialect best =
        new CsvGrid.Dialect(given == null ? Delimiter.COMMA : given, quote.character, false);
    long bestScore = 0;
    for (String candidate : given == null ? USUAL : List.of(given.text())) {
      if (!sample.contains(candidate)) {
        continue;
      }
      CsvGrid.Dialect dialect =
          new CsvGrid.Dialect(new Delimiter(candidate), quote.character, false);
      List<Cells> records = records(sample, dialect);
      // A file of one column quotes its commas, but may well hold the other delimiters bare.
      int place =
          header && skip == null
              ? Header.find(records, declared, given != null || candidate.equals(","))
              : 0;
      int width = records.isEmpty() ? 0 : records.get(place).values().length;
      long agreeing = records.stream().filter(cells -> cells.values().length == width).count();
      // The one that gives most lines the header's width wins, and then the one that gives more
      // columns.
      long score = agreeing * Header.MOST_COLUMNS + width;
      if (width > 1 && score > bestScore && (header || 2 * agreeing > records.size())) {
        bestScore = score;
        boolean padded =
            Stream.of(records.get(place).values())
                .skip(1)
                .allMatch(cell -> cell != null && cell.startsWith(" "));
        best = new CsvGrid.Dialect(dialect.delimiter(), quote.character, padded && header);
      }
    }
    return best;
  }

  private static List<Cells> records(String sample, CsvGrid.Dialect dialect) {
    List<Cells> records = new ArrayList<>();
    CsvGrid grid = new CsvGrid("", new StringReader(sample), dialect, 0);
    try {
      Cells cells;
      while (records.size() < Header.SAMPLE && (cells = grid.next()) != null) {
        if (!cells.isEmpty()) {
          records.add(cells);
        }
      }
    } catch (Failure misfit) {
      // The lines before it still count for this delimiter.
    }
    return records;
  }
}
