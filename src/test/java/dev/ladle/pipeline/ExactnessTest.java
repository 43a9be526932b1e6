package dev.ladle.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.core.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random tables come back from each format unchanged. */
class ExactnessTest extends PipelineCase {
  private static final String COLUMNS =
      "{t: text, i: integer, wide: \"decimal(38,10)\", money: \"decimal(10,2)\", part:"
          + " \"decimal(3,3)\", f: double, b: boolean, d: date, at: time, ts: timestamp, tz:"
          + " timestamptz, j: json, bytes: binary, id: integer}";
  private static final List<String> TEXTS =
      List.of(
          "", " ", "a", "007", "1.50", "NULL", "\\N", "\"", "a,b", "\n", "\r\n", "🍣", "東京", "=1+1",
          "#", "_x0041_", "\t", "<&>", "'");
  private static final List<String> TIMES =
      List.of(
          "2024-03-10T02:30:00",
          "2024-11-03T01:30:00.000001",
          "1969-12-31T23:59:59.5",
          "1500-02-28T00:00:00",
          "9999-12-31T23:59:59");

  private static String table(Random random) {
    List<List<String>> rows = new ArrayList<>();
    for (int id = 0; id < 150; id++) {
      String time = TIMES.get(random.nextInt(TIMES.size()));
      byte[] bytes = new byte[random.nextInt(6)];
      random.nextBytes(bytes);
      double anyDouble = Double.longBitsToDouble(random.nextLong());
      List<String> cells =
          Arrays.asList(
              TEXTS.get(random.nextInt(TEXTS.size()))
                  + (random.nextBoolean() ? "" : TEXTS.get(random.nextInt(TEXTS.size()))),
              String.valueOf(
                  List.of(
                          Long.MIN_VALUE,
                          Long.MAX_VALUE,
                          0L,
                          random.nextLong() >> random.nextInt(64))
                      .get(random.nextInt(4))),
              new BigDecimal(new BigInteger(random.nextInt(125), random), 10)
                  .negate()
                  .toPlainString(),
              BigDecimal.valueOf(random.nextInt(), 2).toPlainString(),
              BigDecimal.valueOf(random.nextInt(1999) - 999, 3).toPlainString(),
              String.valueOf(
                  random.nextBoolean()
                      ? anyDouble
                      : random.nextInt(1000) * Math.pow(10, random.nextInt(30) - 10)),
              String.valueOf(random.nextBoolean()),
              time.substring(0, 10),
              time.substring(11),
              time,
              time + (time.startsWith("9") ? "Z" : random.nextBoolean() ? "-05:00" : "-06:00"),
              "{\"a\":[1.10,\"x\"]}",
              Base64.getEncoder().encodeToString(bytes),
              "");
      cells.replaceAll(cell -> random.nextInt(6) == 0 ? null : cell);
      cells.set(13, String.valueOf(id));
      rows.add(cells);
    }
    return "- {id: data, type: rows, columns: " + COLUMNS + ", values: " + Json.write(rows) + "}\n";
  }

  private List<String> asJson(String steps) throws IOException {
    pipelines.run(steps + "- {id: seen, type: json-output, path: seen.json}").succeeded();
    return pipelines.read("seen.json").lines().toList();
  }

  @ParameterizedTest
  @CsvSource({
    "csv,a.csv,false,",
    "csv,a.csv,true,",
    "csv,a.csv.gz,false,",
    "csv,a.txt,false,'encoding: UTF-16, delimiter: \"::\"'",
    "json,a.json,false,",
    "json,a.json.gz,true,",
    "excel,a.xlsx,false,",
    "parquet,a.parquet,true,"
  })
  void aTableWrittenTwiceIsReadBackTwice(
      String format, String path, boolean throughSql, String options) throws IOException {
    String data =
        table(new Random(path.hashCode()))
            + (throughSql ? "- {id: all, type: filter, where: 'true'}\n" : "");
    String shared = "path: " + path + (options == null ? "" : ", " + options);
    for (int round = 0; round < 2; round++) {
      pipelines
          .run(data + "- {id: out, type: " + format + "-output, mode: append, " + shared + "}")
          .succeeded();
    }
    List<String> expected = asJson(data);
    List<String> found =
        asJson(
            "- {id: read, type: "
                + format
                + "-input, "
                + shared
                + (format.equals("parquet") ? "" : ", columns: " + COLUMNS)
                + "}\n");
    assertThat(found)
        .containsExactlyElementsOf(Stream.concat(expected.stream(), expected.stream()).toList());
  }

  @Test
  void sqlAndJavaWriteTheSameCsv() throws IOException {
    String data = table(new Random(7));
    pipelines
        .run(
            data
                + "- {id: java, type: csv-output, path: java.csv}\n"
                + "- {id: all, type: filter, where: 'true'}\n"
                + "- {id: sql, type: csv-output, path: sql.csv}")
        .succeeded();
    assertThat(pipelines.read("sql.csv").split("\n"))
        .containsExactly(pipelines.read("java.csv").split("\n"));
  }

  @Test
  void xmlAndFixedWidthGiveBackWhatTheyHold() throws IOException {
    Random random = new Random(11);
    StringBuilder xml = new StringBuilder("<rows>");
    StringBuilder fixed = new StringBuilder();
    List<List<String>> rows = new ArrayList<>();
    for (int id = 0; id < 100; id++) {
      List<String> row =
          List.of(
              List.of("a<&>b", "🍣\"x\"", "東京", "007").get(random.nextInt(4)),
              String.valueOf(random.nextLong()),
              new BigDecimal(new BigInteger(120, random), 10).toPlainString());
      rows.add(row);
      xml.append(
          "<row i='%2$s'><t><![CDATA[%1$s]]></t><wide>%3$s</wide></row>".formatted(row.toArray()));
      fixed
          .append(row.get(0))
          .append(" ".repeat(8 - row.get(0).codePointCount(0, row.get(0).length())))
          .append("%21s%40s\r\n".formatted(row.get(1), row.get(2)));
    }
    pipelines.write("a.xml", xml + "</rows>").write("a.txt", fixed.toString());
    String types = "{t: text, i: integer, wide: \"decimal(38,10)\"}";
    List<String> expected =
        asJson(
            "- {id: data, type: rows, columns: " + types + ", values: " + Json.write(rows) + "}\n");
    assertThat(
            asJson(
                "- {id: read, type: xml-input, path: a.xml}\n"
                    + "- {id: pick, type: select, columns: [t, i, wide]}\n"))
        .isEqualTo(expected);
    assertThat(
            asJson(
                "- {id: read, type: fixed-width-input, path: a.txt, widths: {t: 8, i: 21, wide:"
                    + " 40}}\n"))
        .isEqualTo(expected);
  }
}
