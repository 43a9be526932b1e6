package dev.ladle.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.poi.hssf.record.crypto.Biff8EncryptionKey;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.util.CellRangeAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExcelTest extends PipelineCase {
  private static final String STRICT = "http://purl.oclc.org/ooxml/officeDocument/relationships";
  private static final String READ = "- {id: read, type: excel-input, path: a.xlsx%s}";

  private final Map<String, String> parts = new LinkedHashMap<>();
  private final List<String> sheets = new ArrayList<>();
  private String settings = "";

  /** A cell is ready XML, a number or text, with "|" between cells. */
  private void sheet(String name, String after, String... rows) {
    StringBuilder data = new StringBuilder();
    for (String row : rows) {
      data.append("<row>");
      for (String cell : row.split("\\|", -1)) {
        data.append(
            cell.startsWith("<")
                ? cell
                : cell.matches("\\d*")
                    ? "<c><v>" + cell + "</v></c>"
                    : "<c t='inlineStr'><is><t>" + cell + "</t></is></c>");
      }
      data.append("</row>");
    }
    sheets.add(name);
    parts.put(
        "Book/" + sheets.size() + ".xml",
        "<worksheet><sheetData>" + data + "</sheetData>" + after + "</worksheet>");
  }

  private static String link(String id, String type, String target) {
    return "<Relationship Id='%s' Type='%s/%s' Target='%s'/>".formatted(id, STRICT, type, target);
  }

  /** A strict workbook whose parts are not under xl/, with styles and texts only if given. */
  private void save() throws IOException {
    StringBuilder links =
        new StringBuilder(link("s", "styles", "s.xml") + link("t", "sharedStrings", "/book/t.xml"));
    StringBuilder list = new StringBuilder();
    for (int at = 1; at <= sheets.size(); at++) {
      String name = sheets.get(at - 1);
      links.append(link("r" + at, "worksheet", "../Book/" + at + ".xml"));
      list.append(
          "<x:sheet name='%s' r:id='r%d' state='%s'/>"
              .formatted(name, at, name.startsWith("_") ? "hidden" : "visible"));
    }
    parts.put("_rels/.rels", "<R>" + link("b", "officeDocument", "Book/main.xml") + "</R>");
    parts.put("Book/_rels/main.xml.rels", "<R>" + links + "</R>");
    parts.put(
        "Book/main.xml",
        "<x:workbook xmlns:x='urn:x' xmlns:r='%s'>%s<x:sheets>%s</x:sheets></x:workbook>"
            .formatted(STRICT, settings, list));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    pipelines.write("a.xlsx", bytes.toByteArray());
  }

  private List<String> read(String options) throws IOException {
    save();
    return shown(READ.formatted(options));
  }

  private String refusal(String options) {
    return pipelines.run(READ.formatted(options)).error();
  }

  @Test
  void textTakesInNeitherItsReadingNorTheIndentation() throws IOException {
    String text =
        "\n <r><rPr><b/></rPr><t>京</t></r>\n <r><t>都_x000D_</t></r><rPh><t>キョウト</t></rPh>\n";
    parts.put("Book/t.xml", "<sst><si><t>city</t></si><si>" + text + "</si></sst>");
    sheet(
        "S",
        "",
        "<c t='s'><v>0</v></c>",
        "<c t='s'><v>1</v></c>",
        "<c t='inlineStr'>\n<is>" + text + "</is></c>");
    save();

    pipelines
        .run(READ.formatted("") + "\n- {id: out, type: json-output, path: a.json}")
        .succeeded();

    assertThat(pipelines.read("a.json")).isEqualTo("{\"city\":\"京都\\r\"}\n".repeat(2));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          yyyy-mm-dd      | n | 45352                      | 0    | 2024-03-01
          yyyy-mm-dd      | n | 43890                      | true | 2024-03-01
          yyyy-mm-dd      | n | 45352.5                    | 0    | 2024-03-01T12:00:00
          h:mm:ss.000     | n | 0.39583333333333331        | 0    | 09:30:00
          [H]:mm          | n | 1.5                        | 0    | 36:00:00
          yyyy-mm-dd      | n | 20240301                   | 0    | 20240301
          0.00 USD        | n | 12.5                       | 0    | 12.50
          00000           | n | 1.23E2                     | 0    | 00123
          0%              | n | 7.0000000000000007E-2      | 0    | 0.07
          General         | n | -0.50                      | 0    | -0.5
          yyyy-mm-dd      | d | 2024-03-01T00:00:00.000Z   | 0    | 2024-03-01
          General         | d | 2024-03-01T09:30:00        | true | 2024-03-01T09:30:00
          h:mm            | d | 09:29:59.99999999999997    | 0    | 09:30:00
          """)
  void aNumberIsReadAsItsFormatSays(
      String format, String type, String saved, String from1904, String expected)
      throws IOException {
    settings = "<x:workbookPr date1904='" + from1904 + "'/>";
    parts.put(
        "Book/s.xml",
        """
        <styleSheet><numFmts><numFmt numFmtId='164' formatCode='%s'/></numFmts>
        <cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf><alignment/></xf><xf numFmtId='164'/></cellXfs>
        <dxfs><dxf><numFmt numFmtId='164' formatCode='0'/></dxf></dxfs></styleSheet>"""
            .formatted(format));
    sheet("S", "", "v|n", "<c s='1' t='%s'><v>%s</v></c>|1".formatted(type, saved));

    assertThat(read("")).containsExactly("v|n", expected + "|1");
  }

  @Test
  void aGlobReadsTheVisibleSheetsThatMatch() throws IOException {
    sheet("_old", "", "n", "0");
    sheet("Q1", "", "n|t", "1|a");
    sheet("q2", "", "t|n", "b|2");
    sheet("Empty", "");

    assertThat(read("")).containsExactly("n|t", "1|a");
    assertThat(read(", sheet: _old")).containsExactly("n", "0");
    assertThat(read(", sheet: 'Q?'")).containsExactly("n|t", "1|a", "2|b");
    assertThat(read(", sheet: '*', sheet-column: s, file-column: f"))
        .containsExactly("n|t|f|s", "1|a|a.xlsx|Q1", "2|b|a.xlsx|q2");
    assertThat(refusal(", sheet: 'q*', columns: {t: integer}")).contains("a.xlsx sheet Q1 line 2");
  }

  @Test
  void linesOfTextBeforeASheetWithATableAreNotTakenForIt() throws IOException {
    sheet("About", "", "Exported today", "See the next sheet");
    sheet("Data", "", "n|t", "1|a");
    save();

    assertThat(refusal("")).contains("set the option sheet", "About, Data");
  }

  @Test
  void anErrorThatIsNamedAsNullMakesNoBadRow() throws IOException {
    sheet("S", "", "n|rate", "1|5", "2|<c t='e'><f>NA()</f><v>#N/A</v></c>");

    assertThat(read(", nulls: ['#N/A']")).containsExactly("n|rate", "1|5", "2|");
    assertThat(refusal("")).contains("cell B3 holds the error #N/A");
  }

  @Test
  void textMergedDownIsRepeatedAndANumberIsAskedAbout() throws IOException {
    String merges = "<mergeCells><mergeCell ref='A2:A4'/><mergeCell ref=\"C2:C3\"/></mergeCells>";
    sheet("S", merges, "area|shop|fee", "North|a|5", "|b|", "||", "|c|7");
    save();

    assertThat(refusal("")).contains("cell C2", "merged-cells");
    assertThat(read(", merged-cells: repeat"))
        .containsExactly("area|shop|fee", "North|a|5", "North|b|5", "|c|7");
    assertThat(read(", merged-cells: first"))
        .containsExactly("area|shop|fee", "North|a|5", "|b|", "|c|7");
  }

  private byte[] xls(int rows) throws IOException {
    try (HSSFWorkbook book = new HSSFWorkbook()) {
      book.createSheet("Old").createRow(0).createCell(0).setCellValue("hidden");
      Sheet sheet = book.createSheet("売上");
      book.setActiveSheet(1);
      book.setSheetHidden(0, true);
      Row header = sheet.createRow(0);
      List<String> names = List.of("area", "day", "price", "paid", "label");
      names.forEach(name -> header.createCell(names.indexOf(name)).setCellValue(name));
      CellStyle date = book.createCellStyle();
      date.setDataFormat((short) 14);
      for (int number = 1; number <= rows; number++) {
        Row row = sheet.createRow(number);
        row.createCell(1).setCellValue(LocalDate.of(2024, 3, 1));
        row.getCell(1).setCellStyle(date);
        row.createCell(2).setCellValue(number + 0.1);
        row.createCell(3).setCellValue(true);
        row.createCell(4).setCellFormula("\"no. \" & " + number);
        row.getCell(4).setCellValue("no. " + number);
      }
      sheet.getRow(1).createCell(0).setCellValue("東京");
      sheet.addMergedRegion(new CellRangeAddress(1, rows, 0, 0));
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      book.write(bytes);
      return bytes.toByteArray();
    }
  }

  /** The second is what Excel scrambles a workbook with whose structure is protected. */
  @ParameterizedTest
  @NullSource
  @ValueSource(strings = "VelvetSweatshop")
  void anXlsWorkbookIsReadLikeAnXlsxOne(String password) throws IOException {
    pipelines.write("a.xlsx", scrambled(password, 2500));

    List<String> lines = shown(READ.formatted(""));

    assertThat(List.of(lines.get(0), lines.get(lines.size() - 1)))
        .containsExactly("area|day|price|paid|label", "東京|2024-03-01|2500.1|true|no. 2500");
  }

  private byte[] scrambled(String password, int rows) throws IOException {
    Biff8EncryptionKey.setCurrentUserPassword(password);
    try {
      return xls(rows);
    } finally {
      Biff8EncryptionKey.setCurrentUserPassword(null);
    }
  }

  @Test
  void whatIsNoReadableWorkbookIsToldApart() throws IOException {
    pipelines.write("a.xlsx", scrambled("secret", 2));
    assertThat(refusal("")).contains("a.xlsx", "password");
    pipelines.write("a.xlsx", "\uFEFF<html><table>");
    assertThat(refusal("")).contains("web page");
    pipelines.write("a.xlsx", "a,b\n1,2\n");
    assertThat(refusal("")).contains("csv-input");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void damageIsNeverAnInternalError(boolean old) throws IOException {
    sheet("S", "", "n|t", "1|a");
    save();
    byte[] whole = old ? xls(30) : Files.readAllBytes(folder.resolve("a.xlsx"));
    pipelines.write("a.xlsx", Arrays.copyOf(whole, whole.length / 2));
    assertThat(refusal("")).contains("a.xlsx", "damaged or cut short");
    Random random = new Random(1);
    for (int round = 0; round < 150; round++) {
      byte[] broken = whole.clone();
      broken[random.nextInt(whole.length)] = (byte) random.nextInt();
      String error = pipelines.write("a.xlsx", broken).run(READ.formatted("")).outcome().error();

      assertThat(error == null ? "a.xlsx" : error)
          .contains("a.xlsx")
          .doesNotContain("internal", "Exception");
    }
  }
}
