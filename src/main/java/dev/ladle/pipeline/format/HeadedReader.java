package dev.ladle.pipeline.format;

import dev.ladle.data.BadValue;
import dev.ladle.data.Row;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a grid of cells below its header, as in delimited text or a sheet. */
final class HeadedReader implements CellReader {
  /** A file's records, empty ones and titles included. */
  interface Grid extends Closeable {
    @Nullable Cells next() throws IOException;
  }

  /**
   * @param findsTitles whether the header may lie below a title
   * @param strict whether every record must have the header's number of cells
   */
  record Rules(
      boolean header,
      boolean findsTitles,
      boolean strict,
      boolean keepEmptyRows,
      List<String> declared) {}

  private final Grid grid;
  private final Rules rules;
  private final Deque<Cells> sampled = new ArrayDeque<>();
  private final List<String> names;
  private final Set<Integer> widths = new HashSet<>();
  private long headerLine;

  HeadedReader(Grid grid, Rules rules) throws IOException {
    this.grid = grid;
    this.rules = rules;
    try {
      List<Cells> records = sample();
      names = rules.header() && !records.isEmpty() ? readHeader(records) : unheaded(records);
    } catch (IOException | RuntimeException failed) {
      grid.close();
      throw failed;
    }
    widths.add(names.size());
  }

  private List<Cells> sample() throws IOException {
    List<Cells> records = new ArrayList<>();
    long weight = 0;
    Cells cells;
    while (records.size() < Header.SAMPLE
        && weight < Cells.MOST_CHARACTERS
        && (cells = grid.next()) != null) {
      if (!cells.isEmpty()) {
        records.add(cells);
      }
      if (!isSkipped(cells)) {
        sampled.add(cells);
        weight += new Row(cells.values(), 0).weight();
      }
    }
    return records;
  }

  /**
   * A quoted empty string is a value, but a lone one among NULLs does not make a row of spaces one.
   */
  private boolean isSkipped(Cells cells) {
    return !rules.keepEmptyRows() && cells.isEmpty() && !Arrays.asList(cells.values()).contains("");
  }

  private List<String> readHeader(List<Cells> records) {
    int place = rules.findsTitles() ? Header.find(records, rules.declared(), true) : 0;
    Cells header = records.get(place);
    List<Cells> rows = records.subList(place + 1, records.size());
    headerLine = header.line();
    sampled.removeIf(cells -> cells.line() <= headerLine);
    // Cells that end every line and hold nothing come from a trailing delimiter.
    int widest = rows.stream().mapToInt(Cells::filled).max().orElse(0);
    int count =
        Math.max(
            header.filled(), rules.strict() ? Math.min(widest, header.values().length) : widest);
    widths.add(header.values().length);
    if (rows.size() > 1
        && rows.stream()
            .allMatch(row -> row.values().length == count + 1 && row.filled() <= count)) {
      widths.add(count + 1);
    }
    return Header.names(header, count);
  }

  private List<String> unheaded(List<Cells> records) {
    if (!rules.declared().isEmpty()) {
      return rules.declared();
    }
    int count =
        rules.strict()
            ? Header.commonest(records.stream().mapToInt(cells -> cells.values().length))
            : records.stream().mapToInt(Cells::filled).max().orElse(0);
    return IntStream.rangeClosed(1, count).mapToObj(number -> "column" + number).toList();
  }

  /** The header's line; 0 if there is none. */
  long headerLine() {
    return headerLine;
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
    Cells cells;
    do {
      cells = sampled.isEmpty() ? grid.next() : sampled.remove();
    } while (cells != null && isSkipped(cells));
    if (cells == null || cells.values().length == names.size()) {
      return cells;
    }
    int length = cells.values().length;
    if (cells.isEmpty()
        || (cells.filled() <= names.size() && (!rules.strict() || widths.contains(length)))) {
      return cells;
    }
    String advice =
        names.size() == 1 && rules.header()
            ? "; if line " + headerLine + " is a title, pass over it with the option skip"
            : "";
    String record =
        Stream.of(cells.values())
            .map(value -> Objects.requireNonNullElse(value, ""))
            .collect(Collectors.joining("|"));
    return cells.flawed(
        "the row has %d cell%s where there %s: %s%s"
            .formatted(
                length,
                length == 1 ? "" : "s",
                names.size() == 1 ? "is 1 column" : "are " + names.size() + " columns",
                BadValue.shown(record),
                advice));
  }

  @Override
  public void close() throws IOException {
    grid.close();
  }
}
