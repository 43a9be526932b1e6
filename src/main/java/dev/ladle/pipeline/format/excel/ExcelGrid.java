package dev.ladle.pipeline.format.excel;

import dev.ladle.core.Failure;
import dev.ladle.data.codec.CellKind;
import dev.ladle.pipeline.format.excel.Cell.Kind;
import dev.ladle.pipeline.format.excel.Workbook.Merge;
import dev.ladle.pipeline.format.excel.Workbook.Row;
import dev.ladle.pipeline.format.excel.Workbook.Sheet;
import dev.ladle.pipeline.scan.CellReader;
import dev.ladle.pipeline.scan.HeadedReader;
import dev.ladle.pipeline.scan.Header;
import dev.ladle.pipeline.scan.Heading;
import dev.ladle.pipeline.scan.Records;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One sheet as records. A formula gives its saved value, and a cell formatted as a date is one. */
final class ExcelGrid implements CellReader {
  /**
   * What is found out about a sheet before its rows are read.
   *
   * @param margin the empty columns left of the table
   * @param merges those below the header, from the top down
   */
  record Layout(int margin, Heading heading, List<Merge> merges) {
    static Layout of(String path, Workbook workbook, Sheet sheet, ExcelFormat format)
        throws IOException {
      Extent extent = Extent.of(workbook, sheet, format);
      if (format.sheet() == null && isCover(extent, workbook, sheet, format)) {
        throw new Failure(
            "the first sheet of %s holds no table; set the option sheet to one of %s"
                .formatted(
                    path,
                    workbook.sheets().stream().map(Sheet::name).collect(Collectors.joining(", "))));
      }
      int margin = format.header() && extent.left() < Cell.MOST_COLUMNS ? extent.left() : 0;
      ExcelGrid grid = new ExcelGrid(path, workbook.rows(sheet), format, margin, List.of());
      try (HeadedReader reader = new HeadedReader(path, grid, format.rules())) {
        Heading heading = reader.heading();
        return new Layout(
            margin,
            heading,
            format.mergedCells() == ExcelFormat.MergedCells.FIRST
                ? List.of()
                : workbook.merges(sheet).stream()
                    .filter(merge -> merge.top() > heading.line())
                    .sorted(Comparator.comparing(Merge::top))
                    .toList());
      }
    }

    /** Whether a sheet holds next to nothing, or mere lines of text where another has a table. */
    private static boolean isCover(
        Extent extent, Workbook workbook, Sheet sheet, ExcelFormat format) throws IOException {
      if (extent.cells() < 2) {
        return workbook.sheets().size() > 1;
      }
      boolean lines = extent.widest() == 1 && format.declared().isEmpty();
      for (Sheet other : lines ? workbook.sheets() : List.<Sheet>of()) {
        if (other.visible()
            && !other.equals(sheet)
            && Extent.of(workbook, other, format).widest() > 1) {
          return true;
        }
      }
      return false;
    }
  }

  /**
   * What a sheet's first rows fill.
   *
   * @param widest the most cells in one row
   */
  private record Extent(int left, int cells, int widest) {
    static Extent of(Workbook workbook, Sheet sheet, ExcelFormat format) throws IOException {
      Extent extent = new Extent(Cell.MOST_COLUMNS, 0, 0);
      try (Workbook.Rows rows = workbook.rows(sheet)) {
        Row row;
        for (int count = 0; count < Header.SAMPLE && (row = nextRow(rows, format)) != null; ) {
          if (!isEmpty(row)) {
            count++;
            int cells = row.cells().size();
            extent =
                new Extent(
                    Math.min(extent.left(), row.cells().get(0).column()),
                    extent.cells() + cells,
                    Math.max(extent.widest(), cells));
          }
        }
      }
      return extent;
    }
  }

  /** A merged cell whose rows are being read. */
  private record Spanning(Merge merge, Cell cell) {}

  private final String path;
  private final Workbook.Rows rows;
  private final ExcelFormat format;
  private final int margin;
  private final Deque<Merge> coming;
  private final List<Spanning> spanning = new ArrayList<>();

  ExcelGrid(String path, Workbook.Rows rows, ExcelFormat format, int margin, List<Merge> merges) {
    this.path = path;
    this.rows = rows;
    this.format = format;
    this.margin = margin;
    this.coming = new ArrayDeque<>(merges);
  }

  @Override
  public @Nullable List<String> header() {
    return null;
  }

  private static @Nullable Row nextRow(Workbook.Rows rows, ExcelFormat format) throws IOException {
    int skip = format.skip() == null ? 0 : format.skip();
    Row row;
    do {
      row = rows.next();
    } while (row != null && row.number() <= skip);
    return row;
  }

  private static boolean isEmpty(Row row) {
    return row.cells().stream().allMatch(cell -> cell.kind() == Kind.TEXT && cell.text().isBlank());
  }

  @Override
  public @Nullable Block next(int mostRecords) throws IOException {
    List<Row> block = new ArrayList<>();
    long weight = 0;
    for (Row row;
        block.size() < mostRecords
            && weight < BLOCK_BYTES
            && (row = nextRow(rows, format)) != null; ) {
      if (!coming.isEmpty() || !spanning.isEmpty()) {
        repeatMerged(row);
      }
      block.add(row);
      for (Cell cell : row.cells()) {
        weight += cell.text().length() + 8;
      }
      weight += row.cells().isEmpty() ? 0 : row.cells().get(row.cells().size() - 1).column();
    }
    return block.isEmpty() ? null : () -> records(block);
  }

  /** A row with nothing of its own is only the lower half of a tall one, and stays empty. */
  private void repeatMerged(Row row) {
    spanning.removeIf(each -> each.merge().bottom() < row.number());
    for (Spanning each : isEmpty(row) ? List.<Spanning>of() : spanning) {
      Cell cell = each.cell();
      if (row.cells().stream()
          .anyMatch(own -> own.column() == cell.column() && !own.text().isEmpty())) {
        continue;
      } else if (format.mergedCells() == null
          && cell.kind() == Kind.NUMBER
          && !cell.format().isTemporal()) {
        throw new Failure(
            "%s: the number in cell %s is merged over several rows, and could be each one's or their total; set merged-cells to repeat or first"
                .formatted(path, cell.address(each.merge().top())));
      }
      row.cells().add(cell);
    }
    while (!coming.isEmpty() && coming.element().top() <= row.number()) {
      Merge merge = coming.remove();
      row.cells().stream()
          .filter(cell -> cell.column() == merge.column() && merge.top() == row.number())
          .forEach(cell -> spanning.add(new Spanning(merge, cell)));
    }
  }

  private Records records(List<Row> block) {
    Records records = new Records(List.of());
    for (Row row : block) {
      records.begin(row.number());
      for (Cell cell : row.cells()) {
        String flaw = cell.column() < margin ? leftOut(cell) : put(cell, records);
        if (flaw != null) {
          records.flaw(records.size() - 1, flaw.replace("@", cell.address(row.number())));
        }
      }
    }
    return records;
  }

  private static @Nullable String leftOut(Cell cell) {
    return cell.kind() == Kind.TEXT && cell.text().isBlank()
        ? null
        : "cell @ lies left of the table";
  }

  /** Returns why the cell makes a bad row, with @ for its address, if it does. */
  private @Nullable String put(Cell cell, Records records) {
    int column = cell.column() - margin;
    String text = cell.text();
    switch (cell.kind()) {
      case TEXT -> records.set(column, text, CellKind.STRING);
      case TRUTH -> records.set(column, text, CellKind.VALUE);
      case MOMENT -> records.set(column, cell.format().spellMoment(text), CellKind.VALUE);
      case NUMBER -> {
        try {
          String spelt = cell.format().spell(text, cell.computed());
          records.set(column, spelt, spelt.contains("E") ? CellKind.DOUBLE : CellKind.VALUE);
        } catch (NumberFormatException other) {
          records.set(column, text, CellKind.STRING);
          return "cell @ is saved as a number, but is none";
        }
      }
      case ERROR -> {
        records.set(column, text, CellKind.VALUE);
        return format.nulls().contains(text) ? null : "cell @ holds the error " + text;
      }
      case UNSAVED -> {
        return "the formula in cell @ has no saved value; open the workbook and save it again";
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
