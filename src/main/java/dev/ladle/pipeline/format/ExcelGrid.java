package dev.ladle.pipeline.format;

import dev.ladle.core.Failure;
import dev.ladle.core.Spelling;
import dev.ladle.data.ColumnType.Family;
import dev.ladle.data.Values;
import dev.ladle.pipeline.scan.CellReader;
import dev.ladle.pipeline.scan.Cells;
import dev.ladle.pipeline.scan.HeadedReader;
import dev.ladle.pipeline.scan.Header;
import dev.ladle.pipeline.scan.Heading;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.jspecify.annotations.Nullable;

/**
 * Streams one sheet of an .xlsx workbook. A formula gives its saved value, and a cell formatted as
 * a date is one.
 */
public final class ExcelGrid implements HeadedReader.Grid {
  private static final Pattern ESCAPE = Pattern.compile("_x([0-9A-Fa-f]{4})_");
  private static final Pattern NOT_CODES =
      Pattern.compile("\"[^\"]*\"|\\\\.|_.|\\*.|\\[(?![hms]+])[^]]*]|(?i:general)|[eE][+-]");
  private static final Pattern ERROR = Pattern.compile("#(N/A|[A-Z/0]+[!?])");
  private static final long DAY_MILLIS = 86_400_000;

  private final String file;
  private final ReadableWorkbook workbook;
  private final Iterator<org.dhatim.fastexcel.reader.Row> rows;
  private final Map<String, String> codesByFormat = new HashMap<>();
  private final int skip;
  private int firstColumn;

  private ExcelGrid(SourceFile source, @Nullable String sheet, int skip) throws IOException {
    this.file = source.path();
    this.skip = skip;
    requireWorkbook(source);
    workbook = new ReadableWorkbook(source.local().toFile(), new ReadingOptions(true, true));
    try {
      rows = sheet(sheet).openStream().iterator();
    } catch (IOException | RuntimeException failed) {
      workbook.close();
      throw failed;
    }
  }

  /**
   * @param skip rows above the header; null to find a title
   */
  public static CellReader open(
      SourceFile file,
      @Nullable String sheet,
      boolean header,
      @Nullable Integer headerRows,
      @Nullable Integer skip,
      boolean keepEmptyRows,
      List<String> declared)
      throws IOException {
    int skipped = skip == null ? 0 : skip;
    // A table may start further right than column A.
    int margin = Integer.MAX_VALUE;
    try (ExcelGrid probe = new ExcelGrid(file, sheet, skipped)) {
      Cells cells;
      int filled = 0;
      for (int count = 0; count < Header.SAMPLE && (cells = probe.next()) != null; count++) {
        List<@Nullable String> values = Arrays.asList(cells.values());
        margin =
            values.stream().allMatch(value -> value == null || value.isBlank())
                ? margin
                : Math.min(margin, (int) values.stream().takeWhile(Objects::isNull).count());
        filled += (int) values.stream().filter(Objects::nonNull).count();
      }
      List<String> sheets = probe.workbook.getSheets().map(Sheet::getName).toList();
      if (sheet == null && filled < 2 && sheets.size() > 1) {
        throw new Failure(
            "the first sheet of "
                + file.path()
                + " holds no table; set the option sheet to one of "
                + String.join(", ", sheets));
      }
    }
    ExcelGrid grid = new ExcelGrid(file, sheet, skipped);
    grid.firstColumn = header && margin < Integer.MAX_VALUE ? margin : 0;
    return new HeadedReader(
        file.path(),
        grid,
        new Heading.Rules(header, headerRows, skip == null, false, keepEmptyRows, declared));
  }

  /** A workbook's texts are held in memory while its rows stream. */
  private static void requireWorkbook(SourceFile source) throws IOException {
    try (ZipFile zip = new ZipFile(source.local().toFile())) {
      ZipEntry texts = zip.getEntry("xl/sharedStrings.xml");
      if (zip.stream().noneMatch(entry -> entry.getName().matches("(?i)xl/workbook\\d*\\.xml"))) {
        throw new java.util.zip.ZipException();
      } else if (texts != null && texts.getSize() > Runtime.getRuntime().maxMemory() / 3) {
        throw new Failure(
            source.path()
                + " has "
                + (texts.getSize() >> 20)
                + " MB of text, too much for this memory; raise LADLE_MEMORY or save it as CSV");
      }
    } catch (java.util.zip.ZipException other) {
      throw new Failure(
          source.path()
              + " is not an .xlsx workbook; save an .xls, .ods or password-protected one as a plain"
              + " .xlsx",
          other);
    }
  }

  private Sheet sheet(@Nullable String name) {
    List<Sheet> sheets = workbook.getSheets().toList();
    return sheets.stream()
        .filter(
            sheet ->
                name == null
                    ? sheet.getVisibility() == org.dhatim.fastexcel.reader.SheetVisibility.VISIBLE
                    : sheet.getName().strip().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new Failure(
                    file
                        + ": "
                        + Spelling.unknown(
                            "sheet",
                            String.valueOf(name),
                            sheets.stream().map(Sheet::getName).toList())));
  }

  @Override
  public @Nullable Cells next() {
    try {
      while (rows.hasNext()) {
        var row = rows.next();
        if (row.getRowNum() > skip) {
          return cells(row);
        }
      }
      return null;
    } catch (ExcelReaderException damaged) {
      throw new Failure(file + " is damaged: " + damaged.getMessage(), damaged);
    }
  }

  private Cells cells(org.dhatim.fastexcel.reader.Row row) {
    int count = Math.max(0, row.getCellCount() - firstColumn);
    @Nullable String[] values = new String[count];
    @Nullable Family[] stated = new Family[count];
    String flaw = null;
    for (int column = 0; column < row.getCellCount(); column++) {
      Cell cell = row.getCell(column);
      if (cell == null || cell.getType() == CellType.EMPTY) {
        continue;
      }
      Object value = cell.getValue();
      int index = column - firstColumn;
      if (index < 0) {
        flaw = "cell " + cell.getAddress() + " lies left of the table";
      } else if (cell.getType() == CellType.ERROR
          || (cell.getFormula() != null
              && ERROR.matcher(String.valueOf(cell.getRawValue())).matches())) {
        values[index] = cell.getRawValue();
        flaw = "cell " + cell.getAddress() + " holds the error " + cell.getRawValue();
      } else if (value instanceof BigDecimal number) {
        String codes = codes(cell);
        boolean temporal = codes.matches(".*[ymdhs].*") && number.signum() >= 0;
        values[index] =
            temporal ? temporal(number, codes) : number(number, codes, cell.getFormula() != null);
        stated[index] = values[index].contains("E") ? Family.DOUBLE : null;
      } else if (value instanceof String text) {
        values[index] = text.isEmpty() && cell.getFormula() != null ? null : unescape(text);
        stated[index] = Family.TEXT;
      } else if (value != null) {
        values[index] = value.toString();
      } else if (cell.getFormula() != null && cell.getRawValue() == null) {
        flaw =
            "the formula in cell "
                + cell.getAddress()
                + " has no saved value; open the workbook and save it again";
      }
    }
    return new Cells(values, stated, row.getRowNum(), flaw);
  }

  /**
   * The codes of the cell's number format, less its literal text. Built-in date formats vary by
   * country, and so are known by number.
   */
  private String codes(Cell cell) {
    int id = Objects.requireNonNullElse(cell.getDataFormatId(), 0);
    if ((id >= 14 && id <= 17)
        || (id >= 27 && id <= 31)
        || (id >= 34 && id <= 36)
        || (id >= 50 && id <= 58)) {
      return "ymd";
    } else if ((id >= 18 && id <= 21) || id == 32 || id == 33 || id == 45 || id == 47) {
      return "hs";
    }
    return codesByFormat.computeIfAbsent(
        Objects.requireNonNullElse(cell.getDataFormatString(), ""),
        format ->
            NOT_CODES.matcher(format).replaceAll("").split(";", -1)[0].toLowerCase(Locale.ROOT));
  }

  private static String number(BigDecimal saved, String codes, boolean computed) {
    // Excel shows 15 digits of what it computes, and saves 17 of anything.
    BigDecimal number =
        (computed ? saved.round(new MathContext(15)) : Values.decimal(saved.doubleValue()))
            .stripTrailingZeros();
    if (number.scale() > 20 || number.precision() - number.scale() > 18) {
      return Double.toString(number.doubleValue());
    } else if (codes.matches("00+") && number.scale() <= 0 && number.signum() >= 0) {
      String digits = number.toPlainString();
      return "0".repeat(Math.max(0, codes.length() - digits.length())) + digits;
    }
    int shown =
        codes.contains(".") && !codes.contains("%")
            ? codes.replaceFirst("[^.]*\\.(0*).*", "$1").length()
            : 0;
    return number.setScale(Math.max(number.scale(), shown)).toPlainString();
  }

  private String temporal(BigDecimal days, String codes) {
    long millis =
        days.multiply(BigDecimal.valueOf(DAY_MILLIS)).setScale(0, RoundingMode.HALF_UP).longValue();
    boolean clock = codes.matches(".*[hs].*");
    if (clock && !codes.matches(".*[yd].*") && (millis < DAY_MILLIS || codes.contains("["))) {
      String rest = Values.text(LocalTime.MIDNIGHT.plus(millis, ChronoUnit.MILLIS)).substring(2);
      return String.format(Locale.ROOT, "%02d%s", millis / 3_600_000, rest);
    }
    // Excel counts a 29 February 1900 that never was.
    LocalDate epoch =
        workbook.isDate1904()
            ? LocalDate.of(1904, 1, 1)
            : LocalDate.of(1899, 12, millis < 61 * DAY_MILLIS ? 31 : 30);
    LocalDateTime time = epoch.atStartOfDay().plus(millis, ChronoUnit.MILLIS);
    return Values.text(clock || millis % DAY_MILLIS != 0 ? time : time.toLocalDate());
  }

  private static String unescape(String text) {
    return text.contains("_x")
        ? ESCAPE
            .matcher(text)
            .replaceAll(
                code ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(code.group(1), 16))))
        : text;
  }

  @Override
  public void close() throws IOException {
    workbook.close();
  }
}
