package dev.ladle.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import javax.xml.parsers.DocumentBuilderFactory;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest extends PipelineCase {
  @Test
  void jsonKeepsStringsAsStringsAndNumbersExact() throws IOException {
    pipelines.write(
        "a.json",
        "{\"data\": [{\"id\": \"7\", \"n\": 0.10, \"on\": \"2024-01-02\"},\n"
            + "{\"id\": \"8\", \"tags\": [1, {}], \"n\": 2}]}");
    String steps = "- {id: read, type: json-input, path: a.json, rows: /data}";
    assertThat(shown(steps))
        .containsExactly("id|n|on|tags", "7|0.10|2024-01-02|", "8|2.00||[1,{}]");
    assertThat(
            pipelines.preview(steps, "read").columns().stream()
                .map(column -> column.type().toString()))
        .containsExactly("text", "decimal(18,2)", "date", "json");
    assertThat(pipelines.run(steps.replace("/data", "/dat")).error()).contains("nothing at /dat");
    assertThat(
            pipelines
                .write("a.json", "{\"a\": 1}\n{\"a\": }\n")
                .run("- {id: read, type: json-input, path: a.json}")
                .error())
        .contains("a.json line 2");
  }

  @Test
  void xmlWithAPackedNameIsPackedAndReadsBack() {
    pipelines
        .run("- {id: two, type: generate, count: 2}\n- {id: out, type: xml-output, path: a.xml.gz}")
        .succeeded();
    assertThat(shown("- {id: read, type: xml-input, path: a.xml.gz, rows: row}"))
        .containsExactly("n", "1", "2");
  }

  @Test
  void xmlFlattensChildrenAndResolvesNoEntity() throws IOException {
    pipelines.write(
        "a.xml",
        "<shop><about/><orders><order id='1'><price"
            + " currency='JPY'>5</price><to><city>Kyoto</city></to><tag>a</tag><tag>b</tag></order></orders></shop>");
    assertThat(shown("- {id: read, type: xml-input, path: a.xml, rows: order}"))
        .containsExactly("id|price_currency|price|to_city|tag", "1|JPY|5|Kyoto|[\"a\",\"b\"]");
    Path secret = Files.writeString(folder.resolve("secret.txt"), "hidden");
    pipelines.write(
        "a.xml",
        "<!DOCTYPE r [<!ENTITY x SYSTEM '" + secret.toUri() + "'>]><r><row><a>&x;</a></row></r>");
    assertThat(pipelines.run("- {id: read, type: xml-input, path: a.xml}").error())
        .contains("not valid XML")
        .doesNotContain("hidden");
  }

  @ParameterizedTest
  @CsvSource({
    "Shift_JIS,windows-31j,①髙",
    "ISO-8859-1,windows-1252,€é",
    "UTF-16,x-UTF-16LE-BOM,東京",
    "UTF-16,UTF-16,東京",
    "GB2312,GBK,镕基"
  })
  void xmlIsReadInTheEncodingThatItNames(String label, String charset, String text)
      throws IOException {
    String document = "<?xml version='1.0' encoding='%s'?><r><row><a>%s</a></row></r>";
    pipelines.write("a.xml", document.formatted(label, text).getBytes(charset));
    assertThat(shown("- {id: read, type: xml-input, path: a.xml}")).containsExactly("a", text);
  }

  @ParameterizedTest
  @CsvSource({"Shift_JIS,0", "Shift_JIS,20000", "UTF-8,0", "UTF-8,20000"})
  void xmlOutsideItsEncodingIsRefused(String label, int rowsBefore) throws IOException {
    String document = "<?xml version='1.0' encoding='%s'?><r>%s<row><a>é </a></row></r>";
    pipelines.write(
        "a.xml",
        document.formatted(label, "<row><a>x</a></row>".repeat(rowsBefore)).getBytes(ISO_8859_1));
    assertThat(pipelines.run("- {id: read, type: xml-input, path: a.xml}").error())
        .contains("a.xml is not " + label.toUpperCase(Locale.ROOT) + " text", "first line");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ISO-8859-1", "Shift_JIS", "cp932", "US-ASCII", "UTF-16", "utf8"})
  void xmlIsWrittenSoThatEveryParserReadsTheSame(String label) throws Exception {
    String text = "€é①¥〜～あ😀";
    pipelines
        .run(
            """
            - {id: one, type: rows, columns: {a: text}, values: [[%s]]}
            - {id: out, type: xml-output, path: a.xml, encoding: %s}
            """
                .formatted(text, label))
        .succeeded();
    assertThat(shown("- {id: read, type: xml-input, path: a.xml}")).containsExactly("a", text);
    var parser = DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder();
    assertThat(
            parser
                .parse(folder.resolve("a.xml").toFile())
                .getDocumentElement()
                .getTextContent()
                .strip())
        .isEqualTo(text);
  }

  @Test
  void aParquetAppendWidensAColumnOnlyIfNoValueChanges() {
    String append =
        """
        - {id: one, type: rows, columns: {n: "%s"}, values: [[%s]]}
        - {id: out, type: parquet-output, path: a.parquet, mode: append}
        """;
    pipelines.run(append.formatted("integer", "9007199254740993")).succeeded();
    pipelines.run(append.formatted("decimal(3,1)", "1.5")).succeeded();
    assertThat(pipelines.run(append.formatted("double", "2.5")).error())
        .contains("cannot add to a.parquet", "'n'", "9007199254740993");
    assertThat(shown("- {id: read, type: parquet-input, path: a.parquet}"))
        .containsExactly("n", "9007199254740993.0", "1.5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "double|0.5|decimal(38,18)|1234.56|true",
        "date|2024-01-01|timestamp|2024-01-01T10:00:00|true",
        "integer|7|text|x|true",
        "boolean|true|integer|2|false",
        "timestamp|2024-01-01T10:00:00|timestamptz|2024-01-01T10:00:00Z|false"
      })
  void aParquetAppendJoinsOnlyTypesThatMeanTheSame(
      String was, String old, String type, String value, boolean joins) {
    String append =
        """
        - {id: one, type: rows, columns: {n: "%s"}, values: [["%s"]]}
        - {id: out, type: parquet-output, path: a.parquet, mode: append}
        """;
    pipelines.run(append.formatted(was, old)).succeeded();
    assertThat(pipelines.run(append.formatted(type, value)).outcome().error() == null)
        .isEqualTo(joins);
    assertThat(shown("- {id: read, type: parquet-input, path: a.parquet}")).hasSize(joins ? 3 : 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r", "\r\r\n"})
  void fixedWidthLinesMayEndInAnyWay(String end) throws IOException {
    pipelines.write("a.txt", String.join(end, "title", "----", "1 ab", "2 c", "3 de", ""));
    assertThat(
            shown(
                "- {id: read, type: fixed-width-input, path: a.txt, skip: 2, widths: {n: 2, t: 2}}"))
        .containsExactly("n|t", "1|ab", "2|c", "3|de");
  }

  @Test
  void fixedWidthsCountBytesInShiftJis() throws IOException {
    pipelines.write("a.txt", "髙橋  012\nｱｲ    345x\n".getBytes("windows-31j"));
    assertThat(
            pipelines.lines(
                """
                - {id: read, type: fixed-width-input, path: a.txt, encoding: Shift_JIS, widths: {name: 6, n: 3}, columns: {n: integer}}
                - {id: show, type: log, from: [read, read.errors], header: false}
                """))
        .containsExactly(
            "髙橋|12|",
            "ｱｲ|345|a.txt line 2: 'x' is left over after the last column; check widths and unit");
  }

  @Test
  void aSheetIsReadBelowItsTitleWithGapsInPlace() throws IOException {
    try (OutputStream out = Files.newOutputStream(folder.resolve("a.xlsx"));
        Workbook workbook = new Workbook(out, "Other", "1.0")) {
      Worksheet sheet = workbook.newWorksheet("Sales");
      sheet.value(0, 1, "Sales in March");
      List<String> names = List.of("zip", "note", "day", "price");
      names.forEach(name -> sheet.value(2, 1 + names.indexOf(name), name));
      sheet.value(3, 1, 123);
      sheet.style(3, 1).format("00000").set();
      sheet.value(3, 3, LocalDate.of(2024, 3, 1));
      sheet.style(3, 3).format("yyyy\"年\"m\"月\"d\"日\"").set();
      sheet.value(3, 4, 1.5);
      sheet.style(3, 4).format("#,##0.00 \"dollars\"").set();
    }
    String read = "- {id: read, type: excel-input, path: a.xlsx}\n";
    assertThat(shown(read)).containsExactly("zip|note|day|price", "00123||2024-03-01|1.50");
    assertThat(pipelines.run(read.replace("}", ", sheet: Sale}")).error())
        .contains("did you mean 'Sales'");
    assertThat(
            pipelines
                .run(read + "- {id: out, type: excel-output, path: a.xlsx, mode: append}")
                .error())
        .contains("another program");
  }

  @Test
  void aCoverSheetIsNotTakenForTheTableAndANumberTypedAsTextIsANumber() throws IOException {
    try (OutputStream out = Files.newOutputStream(folder.resolve("a.xlsx"));
        Workbook workbook = new Workbook(out, "Other", "1.0")) {
      workbook.newWorksheet("About").value(0, 0, "Exported today");
      Worksheet sheet = workbook.newWorksheet("Data");
      sheet.value(0, 0, "amount");
      sheet.value(1, 0, 2);
      sheet.value(2, 0, "1,234.50");
    }
    assertThat(pipelines.run("- {id: read, type: excel-input, path: a.xlsx}").error())
        .contains("set the option sheet", "About, Data");
    assertThat(shown("- {id: read, type: excel-input, path: a.xlsx, sheet: data}"))
        .containsExactly("amount", "2.00", "1234.50");
  }

  @Test
  void aFormulaGivesItsSavedValueAndAnErrorIsABadRow() throws IOException {
    pipelines
        .run("- {id: two, type: generate, count: 2}\n- {id: out, type: excel-output, path: a.xlsx}")
        .succeeded();
    try (var zip = FileSystems.newFileSystem(folder.resolve("a.xlsx"))) {
      Path sheet = zip.getPath("xl/worksheets/sheet1.xml");
      Files.writeString(
          sheet,
          Files.readString(sheet)
              .replaceFirst(
                  "<c r=\"A2\".*?</c>", "<c r=\"A2\"><f>0.1*3</f><v>0.30000000000000004</v></c>")
              .replaceFirst(
                  "<c r=\"A3\".*?</c>", "<c r=\"A3\" t=\"e\"><f>1/0</f><v>#DIV/0!</v></c>"));
    }
    assertThat(
            pipelines.lines(
                "- {id: read, type: excel-input, path: a.xlsx}\n"
                    + "- {id: show, type: log, from: [read, read.errors], header: false}"))
        .containsExactly("0.3|", "#DIV/0!|a.xlsx line 3: cell A3 holds the error #DIV/0!");
  }

  @Test
  void parquetFilesAreNamedEvenWithBracketsInTheirNames() {
    for (String name : List.of("a [1].parquet", "b.parquet")) {
      pipelines
          .run(
              "- {id: one, type: generate, count: 1}\n- {id: out, type: parquet-output, path: \""
                  + name
                  + "\"}")
          .succeeded();
    }
    assertThat(shown("- {id: read, type: parquet-input, path: \"*.parquet\", file-column: file}"))
        .containsExactly("n|file", "1|a [1].parquet", "1|b.parquet");
  }
}
