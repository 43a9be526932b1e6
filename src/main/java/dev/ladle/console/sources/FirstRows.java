package dev.ladle.console.sources;

import dev.ladle.connection.database.UnreadableRow;
import dev.ladle.console.store.Store;
import dev.ladle.core.Cancellation;
import dev.ladle.core.Cancelled;
import dev.ladle.core.Failure;
import dev.ladle.core.Secrets;
import dev.ladle.core.Threads;
import dev.ladle.data.Column;
import dev.ladle.data.Row;
import dev.ladle.data.RowCursor;
import dev.ladle.pipeline.Preview;
import dev.ladle.pipeline.scan.CellReader;
import dev.ladle.pipeline.scan.Records;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The start of a file or table, cut down to what a page can show.
 *
 * @param odd why a run could not read some of the rows, by their numbers from 1
 */
public record FirstRows(
    List<Heading> columns,
    int hiddenColumns,
    List<List<@Nullable String>> rows,
    Map<Integer, String> odd) {
  static final int MOST_ROWS = 100;
  private static final int MOST_COLUMNS = 100;
  private static final int MOST_CHARACTERS = 200;
  private static final int MOST_SECONDS = 30;

  /** A column; a text file's has no type. */
  public record Heading(String name, String type) {}

  /** Reads within the time limit, or throws a {@link Failure}. */
  static <T> T patiently(Function<Cancellation, T> reading) {
    Cancellation cancellation = new Cancellation();
    Future<?> limit =
        Threads.timer().schedule(cancellation::cancel, MOST_SECONDS, TimeUnit.SECONDS);
    try {
      return reading.apply(cancellation);
    } catch (Cancelled late) {
      throw new Failure("there was no answer within " + MOST_SECONDS + " seconds");
    } finally {
      limit.cancel(false);
    }
  }

  static FirstRows of(RowCursor cursor, Secrets secrets) {
    List<List<@Nullable String>> rows = new ArrayList<>();
    Map<Integer, String> odd = new LinkedHashMap<>();
    while (rows.size() < MOST_ROWS) {
      Row row;
      try {
        row = cursor.next();
      } catch (UnreadableRow unreadable) {
        row = unreadable.cells();
        odd.put(rows.size() + 1, secrets.mask(unreadable.getMessage()));
      }
      if (row == null) {
        break;
      }
      List<@Nullable String> cells = new ArrayList<>();
      for (int column = 0; column < row.size(); column++) {
        String text = row.text(column);
        cells.add(text == null ? null : secrets.mask(text));
      }
      rows.add(shortened(cells));
    }
    FirstRows first = of(headings(cursor.columns().list()), rows);
    return new FirstRows(first.columns, first.hiddenColumns, first.rows, odd);
  }

  static FirstRows of(CellReader reader) throws IOException {
    List<List<@Nullable String>> rows = new ArrayList<>();
    CellReader.Block block = reader.next(MOST_ROWS);
    Records records = block == null ? new Records(List.of()) : block.scan();
    List<String> header = reader.header();
    List<Heading> columns =
        new ArrayList<>(
            (header == null ? records.names() : header)
                .stream().map(name -> new Heading(name, "")).toList());
    while (true) {
      for (int record = 0; record < records.size() && rows.size() < MOST_ROWS; record++) {
        rows.add(shortened(Arrays.asList(records.asText(record).values())));
      }
      // Where records name their own cells, each block has them in an order of its own.
      if (header == null || rows.size() == MOST_ROWS || (block = reader.next(MOST_ROWS)) == null) {
        break;
      }
      records = block.scan();
    }
    // Cells beyond the header are shown, since they are why a run would call the row bad.
    int widest = rows.stream().mapToInt(List::size).max().orElse(0);
    columns.addAll(Collections.nCopies(Math.max(0, widest - columns.size()), new Heading("?", "")));
    return of(columns, rows);
  }

  static FirstRows of(Preview preview) {
    return of(
        headings(preview.columns()), preview.rows().stream().map(FirstRows::shortened).toList());
  }

  private static FirstRows of(List<Heading> columns, List<List<@Nullable String>> rows) {
    int width = Math.min(MOST_COLUMNS, columns.size());
    rows.forEach(
        row ->
            row.addAll(
                Collections.<@Nullable String>nCopies(Math.max(0, width - row.size()), null)));
    return new FirstRows(columns.subList(0, width), columns.size() - width, rows, Map.of());
  }

  private static List<Heading> headings(List<Column> columns) {
    return columns.stream()
        .map(column -> new Heading(column.name(), column.type().toString()))
        .toList();
  }

  private static List<@Nullable String> shortened(List<@Nullable String> cells) {
    List<@Nullable String> shown = new ArrayList<>();
    for (String cell : cells.subList(0, Math.min(MOST_COLUMNS, cells.size()))) {
      shown.add(cell == null ? null : Store.fit(cell, MOST_CHARACTERS));
    }
    return shown;
  }

  public boolean cut() {
    return rows.size() == MOST_ROWS;
  }
}
