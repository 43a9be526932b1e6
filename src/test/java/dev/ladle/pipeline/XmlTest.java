package dev.ladle.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XmlTest extends PipelineCase {
  private static final String READ = "- {id: read, type: xml-input, path: a.xml%s}";

  private List<String> read(String xml, String options) throws IOException {
    pipelines.write("a.xml", xml);
    return shown(READ.formatted(options));
  }

  private String refusal(String xml) throws IOException {
    return pipelines.write("a.xml", xml).run(READ.formatted("")).error();
  }

  @Test
  void thePartsOfARepeatedElementStayInLine() throws IOException {
    String order =
        "<o><id>1</id><i><sku>a</sku></i><i><sku>b</sku><note>x</note></i><i><sku>c</sku></i></o>";

    assertThat(read("<r>" + order + "</r>", ""))
        .containsExactly("id|i_sku|i_note", "1|[\"a\",\"b\",\"c\"]|[null,\"x\",null]");
  }

  @Test
  void aChildDeclaredAsJsonIsAnArrayEvenWhereItOccursOnce() throws IOException {
    assertThat(read("<r><o><t>a</t></o><o><t>b</t><t>c</t></o></r>", ", columns: {t: json}"))
        .containsExactly("t", "[\"a\"]", "[\"b\",\"c\"]");
  }

  @Test
  void namesakesAreColumnsOfTheirOwn() throws IOException {
    String row =
        "<o id='1'><id>2</id><a_b>3</a_b><a><b>4</b></a><x:id xmlns:x='urn:x'>5</x:id></o>";

    assertThat(read("<r>" + row + "</r>", ""))
        .containsExactly("id|id_2|a_b|a_b_2|id_3", "1|2|3|4|5");
  }

  @Test
  void indentationIsNoPartOfAValue() throws IOException {
    String row = "<o><a>\n  Ann\n </a><b>\n <![CDATA[ x ]]>\n</b><c> y </c></o>";

    assertThat(read("<r>" + row + "</r>", "")).containsExactly("a|b|c", "Ann| x | y ");
  }

  @Test
  void textThatLooksIndentedIsWrittenSoThatItReadsBack() throws IOException {
    pipelines
        .run(
            """
            - {id: one, type: rows, columns: {t: text}, values: [["\\n a & b\\n"]]}
            - {id: out, type: xml-output, path: a.xml}""")
        .succeeded();
    pipelines
        .run(READ.formatted("") + "\n- {id: out, type: json-output, path: a.json}")
        .succeeded();

    assertThat(pipelines.read("a.json")).isEqualTo("{\"t\":\"\\n a & b\\n\"}\n");
  }

  @Test
  void whereTheRootsChildrenAreNotTheRowsItAsks() throws IOException {
    String orders = "<o><n>1</n></o><o><n>2</n></o>";

    assertThat(refusal("<r><made>today</made>" + orders + "</r>"))
        .contains("<o>", "<made>", "option rows");
    assertThat(refusal("<r><all>" + orders + "</all></r>")).contains("rows: all", "rows: o");
    assertThat(
            read(
                "<s:r xmlns:s='urn:s'><s:all>" + orders + "</s:all></s:r>",
                ", rows: '/s:r/s:all/o'"))
        .containsExactly("n", "1", "2");
    assertThat(
            read(
                "<r><schema xmlns='http://www.w3.org/2001/XMLSchema'><e a='1'/></schema>"
                    + orders
                    + "</r>",
                ""))
        .containsExactly("n", "1", "2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          <r><o><n>1</n></o><o><n>2      | cut off
          <r><o><n>A & B</n></o></r>     | &amp;
          <r><o><n>&nbsp;</n></o></r>    | entities are not read
          <r><o n="&nbsp;"/></r>         | entities are not read
          <r><o><n>1</m></o></r>         | end tag
          <r><o><n>&#1;</n></o></r>      | control character
          <r><o><x:n>1</x:n></o></r>     | prefix
          <r><o><n>1 < 2</n></o></r>     | &lt;
          ''                             | cut off
          <r/><r/>                       | outermost
          a,b                            | outermost
          """)
  void aFaultIsNamedWithItsLine(String xml, String reason) throws IOException {
    assertThat(refusal("\n" + xml)).contains("a.xml line 2", reason);
  }

  @Test
  void aValuePastTheLimitIsRefusedBeforeItIsHeld() throws IOException {
    assertThat(refusal("<r><o n='" + "x".repeat(21_000_000) + "'/></r>")).contains("10,000,000");
  }
}
