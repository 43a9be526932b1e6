package dev.ladle.kettle.step;

import dev.ladle.core.Spelling;
import dev.ladle.data.BadValue;
import dev.ladle.kettle.value.Conversion;
import dev.ladle.kettle.value.FieldFormat;
import dev.ladle.kettle.value.KettleType;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Sheet;
import org.jspecify.annotations.Nullable;

/** Kettle's "Microsoft Excel input". */
@Kind(
    name = "kettle-excel-input",
    group = KettleRows.GROUP,
    help = "Reads sheets of .xlsx workbooks as Kettle does: columns by place, with Java masks.")
public record KettleExcelInput(
    @Option(FileChoice.HELP) List<FileChoice> files,
    @Option(value = PATH_COLUMN_HELP, role = Option.Role.COLUMN) @Nullable String pathColumn,
    @Option("The sheets to read; all if left out.") List<Range> sheets,
    @Option(value = "Passes over each sheet's first row.", byDefault = "true") boolean header,
    @Option("An empty row gives a row of NULLs.") boolean emptyLines,
    @Option("An empty row ends its sheet.") boolean stopOnEmpty,
    @Option("A value that cannot be read is NULL, and makes no bad row.") boolean badAsNull,
    @Option(value = COLUMNS_HELP, required = true) Map<String, FieldFormat> columns,
    @Option(FACTS_HELP) Map<String, FileChoice.Fact> facts,
    @Option(LIMIT_HELP) @Nullable Long limit)
    implements FileReading {

  /** Where a table starts. */
  public record Range(
      @Option(value = "The sheet's name; every sheet if left out.", shorthand = true)
          @Nullable String name,
      @Option(value = "The first row, from 0.", byDefault = "0") int row,
      @Option(value = "The first column, from 0.", byDefault = "0") int column) {}

  @Override
  public boolean keepInput() {
    return false;
  }

  @Override
  public void read(Path file, Records records) throws IOException {
    if (file.toString().matches("(?i).*\\.(xls|ods)")) {
      throw new BadValue("only .xlsx workbooks can be read; save it as one");
    }
    try (ReadableWorkbook workbook = new ReadableWorkbook(file.toFile())) {
      for (Range range : sheets.isEmpty() ? List.of(new Range(null, 0, 0)) : sheets) {
        List<Sheet> found =
            workbook
                .getSheets()
                .filter(
                    sheet -> range.name() == null || sheet.getName().equalsIgnoreCase(range.name()))
                .toList();
        if (found.isEmpty()) {
          throw new BadValue(
              Spelling.unknown(
                  "sheet",
                  String.valueOf(range.name()),
                  workbook.getSheets().map(Sheet::getName).toList()));
        }
        for (Sheet sheet : found) {
          if (!read(sheet, range, records)) {
            return;
          }
        }
      }
    } catch (ExcelReaderException damaged) {
      throw new BadValue("it is damaged: " + damaged.getMessage());
    }
  }

  private boolean read(Sheet sheet, Range range, Records records) throws IOException {
    List<FieldFormat> fields = List.copyOf(columns.values());
    long done = range.row() + (header ? 1L : 0L);
    try (var rows = sheet.openStream()) {
      for (var each = rows.iterator(); each.hasNext(); ) {
        var row = each.next();
        List<@Nullable Object> values = new ArrayList<>();
        for (int at = 0; at < fields.size(); at++) {
          values.add(value(row.getOptionalCell(range.column() + at).orElse(null), fields.get(at)));
        }
        // A workbook leaves its empty rows out.
        while (done < row.getRowNum()) {
          boolean empty = ++done < row.getRowNum() || values.stream().allMatch(Conversion::isNull);
          if (empty && stopOnEmpty) {
            return true;
          } else if ((!empty || emptyLines)
              && !records.add(empty ? List.of() : values, done, sheet.getName())) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private static @Nullable Object value(@Nullable Cell cell, FieldFormat field) {
    if (cell == null || cell.getType() == CellType.EMPTY || cell.getType() == CellType.ERROR) {
      return null;
    } else if (cell.getValue() instanceof BigDecimal number) {
      return field.typeOr(KettleType.STRING).isDate()
          ? cell.asDate()
          : (Object) number.doubleValue();
    }
    return cell.getValue();
  }
}
