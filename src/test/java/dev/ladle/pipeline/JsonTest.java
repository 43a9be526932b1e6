package dev.ladle.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.Pipelines;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest extends PipelineCase {
  private static final String READ = "- {id: read, type: json-input, path: in.json, %s}\n";

  private Pipelines.Result read(String json, String options) throws IOException {
    return pipelines
        .write("in.json", json.replace('\'', '"'))
        .run(READ.formatted(options) + "- {id: show, type: log}");
  }

  private List<String> rows(String json, String options) throws IOException {
    return read(json, options).succeeded().lines();
  }

  private static String many(String format, String between) {
    return IntStream.rangeClosed(1, 9000)
        .mapToObj(format::formatted)
        .collect(Collectors.joining(between));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "", " \n\n ", ",", ",\n"})
  void recordsAreTheSameHoweverTheyAreLaidOut(String between) throws IOException {
    String records =
        many("{'n': %d, 't': 'é\\n\\u6771: \\'}', 'in': [{'a': 1.50},\n{'a': null}]}", between);
    assertThat(rows(between.contains(",") ? "[" + records + "]" : records, ""))
        .hasSize(9001)
        .endsWith("9000|é\n東: \"}|[{\"a\":1.50},{\"a\":null}]");
  }

  @Test
  void aDeclaredKeyKeepsItsColumnWhenAnotherPointsAtIt() throws IOException {
    assertThat(rows("{'ID': 1}", "columns: {id: double, copy: {type: text, from: /ID}}"))
        .containsExactly("copy|id", "1|1.0");
  }

  @Test
  void aMistakeIsNamedInPlainWords() throws IOException {
    assertThat(read("{'a': NaN}", "").error()).contains("line 1", "'NaN' cannot stand");
    assertThat(read("{'a': 1,}", "").error()).contains("'}' cannot stand");
    assertThat(read("{'a': 007}", "").error()).contains("a leading zero");
    assertThat(read("{'a': 'C:\\data'}", "").error()).contains("a backslash");
    assertThat(read("{'a': 'x\ny'}", "").error()).contains("a bare line break");
  }

  @Test
  void anUnnestedArrayReachesEachReaderThatKeepsIt() throws IOException {
    pipelines.write("in.json", "{\"id\": 1, \"t\": [5, 6]}");
    String steps =
        READ.formatted("")
            + "- {id: each, type: unnest, column: t, columns: {n: {type: integer, from: ''}}}\n- {id: less, type: select, drop: T}\n";

    assertThat(shown(steps)).containsExactly("id|n", "1|5", "1|6");
    assertThat(shown(steps + "- {id: more, type: select, from: each, columns: [T, n]}"))
        .containsExactly("t|n", "[5,6]|5", "[5,6]|6");
  }

  @Test
  void nullInPlaceOfTheArrayIsRefused() throws IOException {
    assertThat(read("{'data': null}", "rows: /data").error()).contains("has nothing at /data");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'late':7", "'late'\n : 7", "'x\\'n':7", "'\\u006cate':7"})
  void aKeyThatFirstShowsFarDownIsAColumn(String field) throws IOException {
    List<String> rows =
        rows(
            many("{'n':%d}\n", "") + "{'n':0," + field + "}\n" + many("{'n':%d}\n", ""),
            "columns: {n: integer}");
    assertThat(rows).contains("0|7", "1|");
  }

  @Test
  void aBadRowAndBrokenJsonNameTheirLines() throws IOException {
    String lines = many("{'n':%d}\n", "");
    assertThat(read(lines + "{'n':'x'}\n", "columns: {n: integer}").error())
        .contains("in.json line 9001", "'x' is not a number");
    assertThat(read(lines + "{'n':1,}\n" + lines, "").error())
        .contains("in.json line 9001 is not valid JSON");
    assertThat(read(lines + "{'n':", "").error()).contains("line 9001", "ends in the middle");
    assertThat(read("{'n':1,'n':2}", "").error()).contains("'n' stands twice");
    assertThat(read("{'t':'\\ud83d'}", "").error()).contains("line 1", "half of a character");
    assertThat(read("{'n':NaN}", "").error()).contains("NaN").doesNotContain("Feature");
    assertThat(read("[".repeat(2000), "").error()).contains("1,000 levels");
  }

  @Test
  void anExponentRoundsNoOtherNumber() throws IOException {
    assertThat(rows("{'n':9007199254740993}\n{'n':1.5E2}\n{'n':-0}", ""))
        .containsExactly("n", "9007199254740993", "150", "0");
    assertThat(rows("{'n':9007199254740993}\n{'n':1e300}", ""))
        .containsExactly("n", "9007199254740993", "1e300");
    assertThat(rows("{'n':0.30000000000000004}\n{'n':1e300}", ""))
        .containsExactly("n", "0.30000000000000004", "1e+300");
  }

  @Test
  void aDeclaredKeyThatNoRecordHasIsRefusedUnlessOptional() throws IOException {
    assertThat(read("{'spend':1}", "columns: {spent: integer}").error())
        .contains("no record has 'spent'", "optional", "'spend'");
    assertThat(rows("{'a':1}", "columns: {b: {type: integer, optional: true}}"))
        .containsExactly("a|b", "1|");
    assertThat(rows("{'b':null}", "columns: {b: integer}")).containsExactly("b", "");
    assertThat(rows("", "columns: {b: integer}")).containsExactly("b");
    assertThat(read("{'a':{'b':1}}", "columns: {c: {type: integer, from: /a/c}}").error())
        .contains("'/a/c'");
  }

  @Test
  void aPointerTakesANestedValueExactly() throws IOException {
    assertThat(
            rows(
                "{'id':7,'name':'own','ad':{'name':'Spring','a/b':[0,1.123456789012345678]}}\n{'id':8,'ad':null}",
                "columns: {key: {type: integer, from: /id}, name: {type: text, from: /ad/name}, cost: {type: 'decimal(20,18)', from: /ad/a~1b/1}}"))
        .containsExactly(
            "key|name_2|ad|name|cost",
            "7|own|{\"name\":\"Spring\",\"a/b\":[0,1.123456789012345678]}|Spring|1.123456789012345678",
            "8||||");
  }

  @Test
  void unnestGivesARowForEachElementAndARowIsBadAsAWhole() throws IOException {
    pipelines.write(
        "in.json",
        "{'id':1,'items':[{'n':1},{'n':2}]}\n{'id':2,'items':[]}\n{'id':3}\n{'id':4,'items':[{'n':3},{'n':'x'}]}\n{'id':5,'items':{'n':4}}\n"
            .replace('\'', '"'));
    String steps =
        READ.formatted("")
            + "- {id: each, type: unnest, column: items, columns: {n: integer}, max-errors: 9, keep-empty: %s}\n- {id: keep, type: select, drop: items}";
    assertThat(shown(steps.formatted(false))).containsExactly("id|n", "1|1", "1|2");
    assertThat(shown(steps.formatted(true))).containsExactly("id|n", "1|1", "1|2", "2|", "3|");
    assertThat(pipelines.run(steps.formatted(false)).outcome().badRows())
        .extracting(bad -> bad.line() + " " + bad.error())
        .containsExactly(
            "4 column 'n': 'x' is not a number",
            "5 column 'items': '{\"n\":4}' is not a JSON array");
  }

  @Test
  void unnestTakesAnArrayLongerThanABatchInPlaceOfItself() throws IOException {
    pipelines.write(
        "in.json", "{\"id\":1,\"ns\":[" + many("%d", ",") + "]}\n{\"id\":2,\"ns\":[0]}");
    assertThat(
            shown(
                READ.formatted("")
                    + "- {id: each, type: unnest, column: ns, columns: {ns: {type: integer, from: ''}}}"))
        .hasSize(9002)
        .startsWith("id|ns", "1|1")
        .endsWith("1|9000", "2|0");
  }
}
