package dev.ladle.pipeline.step.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.Pipelines;
import dev.ladle.testing.WebServer;
import dev.ladle.testing.WebServer.Call;
import dev.ladle.testing.WebServer.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class HttpInputTest {
  @AutoClose final WebServer server = new WebServer();
  @AutoClose Pipelines pipelines;

  @BeforeEach
  void connect(@TempDir Path folder) throws IOException {
    pipelines =
        new Pipelines(folder)
            .write(
                "connections.yaml",
                "api: {type: http, url: '" + server.url() + "', token: api-Secret}");
  }

  static String steps(String options) {
    return "- {id: read, type: http-input, connection: api, path: '/ads?q=1', "
        + options
        + "}\n- {id: show, type: log, header: false}";
  }

  List<String> read(String options) {
    return pipelines.lines(steps(options));
  }

  String error(String options) {
    return pipelines.run(steps(options)).error();
  }

  static String ids(long from, long to) {
    return LongStream.range(from, to)
        .mapToObj(id -> "{'id': " + id + "}")
        .collect(Collectors.joining(",", "[", "]"));
  }

  @Test
  void everyKindOfPagingReadsEachRowOnceFromAnApiThatCapsItsPages() {
    Random random = new Random(6);
    for (int round = 0; round < 6; round++) {
      int total = round == 0 ? 0 : random.nextInt(12);
      int size = 1 + random.nextInt(4);
      server.answer(
          call -> {
            Map<String, String> query = call.query();
            int from =
                query.containsKey("page")
                    ? (Integer.parseInt(query.get("page")) - 1) * size
                    : Integer.parseInt(query.getOrDefault("offset", "0"));
            int to = Math.min(total, from + size);
            String link = "?q=1&offset=" + to;
            return Reply.json(
                "{'meta': {'skip': [{}], 'total': %d, 'pages': %d}, 'data': %s, 'cursor': %s, 'url': %s}"
                    .formatted(
                        total,
                        (total + size - 1) / size,
                        ids(from, to),
                        to < total ? to : null,
                        to < total ? "'" + link + "'" : null),
                "Link",
                "<?offset=0>; rel=\"first\"; title=\"a, <b>\""
                    + (to < total ? ", <" + link + ">; rel=\"next last\"" : ""));
          });
      for (String paging :
          List.of(
              "link",
              "link, next: /url",
              "cursor, next: cursor, param: offset",
              "offset, size: 50",
              "offset, total: /meta/total",
              "page, size: 50",
              "page, pages: /meta/pages")) {
        assertThat(read("rows: /data, columns: {id: integer}, paging: {type: " + paging + "}"))
            .as(paging)
            .isEqualTo(IntStream.range(0, total).mapToObj(String::valueOf).toList());
      }
    }
    assertThat(server.calls()).allMatch(call -> "1".equals(call.query().get("q")));
  }

  @Test
  void typesAreInferredFromAllPagesAndNoValueChanges() {
    server.answer(
        Reply.json(
            "[{'id': 9007199254740993, 'code': '007', 'cost': 1}]", "Link", "</2>; rel=next"),
        Reply.of(204, "", "Link", "</3>; rel=next"),
        Reply.json("[{'id': 2, 'cost': 0.10, 'tags': ['a']}]"));

    assertThat(read("paging: {type: link}"))
        .containsExactly("9007199254740993|007|1.00|", "2||0.10|[\"a\"]");
  }

  @Test
  void aCursorCanTravelInTheBody() {
    server.answer(
        Reply.json("{'d': [1], 'end': 'c1', 'more': true}"),
        Reply.json("{'d': [2], 'end': 'c2', 'more': false}"));

    assertThat(
            read(
                "json: {query: q}, rows: d, paging: {type: cursor, next: /end, more: /more, in:"
                    + " json, param: /variables/after}"))
        .containsExactly("1", "2");
    assertThat(server.calls())
        .extracting(Call::body)
        .containsExactly("{\"query\":\"q\"}", "{\"query\":\"q\",\"variables\":{\"after\":\"c1\"}}");
  }

  @Test
  void declaredColumnsStreamSoThatALimitStopsAnEndlessApi() {
    server.answer(
        call ->
            Reply.json(ids(1000L * server.calls().size(), 1000L * server.calls().size() + 1000)));

    assertThat(
            pipelines.lines(
                steps("paging: {type: page}, columns: {id: integer}")
                    .replace("- {id: show", "- {id: few, type: limit, count: 2}\n- {id: show")))
        .containsExactly("1000", "1001");
  }

  @Test
  void aValueOfTheWrongTypeIsABadRow() {
    server.answer(Reply.json("[{'id': 1}, {'id': 1.5}]"));

    assertThat(error("columns: {id: integer}")).contains("line 2", "1.5");
  }

  @Test
  void pagingThatGetsNowhereFails() {
    server.answer(Reply.json("{'data': [1], 'next': 'same'}"));

    assertThat(error("rows: /data, paging: {type: cursor, next: /next}")).contains("already read");
    assertThat(error("rows: /data, paging: {type: page, param: wrong}"))
        .contains("same rows as the page before");
  }

  @Test
  void rowsAreNeverLeftBehindInSilence() {
    server.answer(Reply.json("[1]", "Link", "</2>; rel=next"));
    assertThat(error("")).contains("add paging");

    for (String total : List.of(", 'total': 5", ", 'total': 0", "")) {
      server.answer(
          Reply.json("{'data': [1], 'total': 5}"), Reply.json("{'data': []" + total + "}"));
      assertThat(error("rows: /data, paging: {type: offset, total: /total}"))
          .contains("after 1 of 5 rows");
    }
    server.answer(Reply.json("{'data': [1], 'pages': 5}"), Reply.json("{'data': []}"));
    assertThat(error("rows: /data, paging: {type: page, pages: /pages}"))
        .contains("after 1 of 5 pages");

    server.answer(Reply.json("{'error': 'api-Secret is out of quota'}"));
    assertThat(error("rows: /data"))
        .contains("nothing at /data", "out of quota")
        .doesNotContain("api-Secret");
    assertThat(read("rows: /data, rows-optional: true, columns: {id: integer}")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"<html>Sign in</html>", "{\"data\": [{\"id\": 1}", "{\"other\": 1"})
  void anAnswerThatIsNotJsonIsShown(String body) {
    server.answer(Reply.of(200, body));

    assertThat(error("rows: /data")).contains("page 1 of GET /ads is not valid JSON", body);
  }

  @Test
  void aLinkToAnotherOriginIsNotFollowed() {
    try (WebServer other = new WebServer()) {
      server.answer(Reply.json("[1]", "Link", "<" + other.url() + "/2>; rel=next"));

      assertThat(error("paging: {type: link}")).contains("does not call " + other.url());
      assertThat(other.calls()).isEmpty();
    }
  }

  @Test
  void aPreviewReadsOnePageAndNeverPosts() {
    server.answer(Reply.json(ids(0, 3)));

    assertThat(pipelines.preview(steps("paging: {type: page}"), "read").rows()).hasSize(3);
    assertThatThrownBy(() -> pipelines.preview(steps("json: {}"), "read"))
        .hasMessageContaining("only GET");
    assertThat(server.calls()).hasSize(1);
  }
}
