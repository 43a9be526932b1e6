package dev.ladle.pipeline.step.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.Pipelines;
import dev.ladle.testing.WebServer;
import dev.ladle.testing.WebServer.Call;
import dev.ladle.testing.WebServer.Reply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
    server.answer(Reply.json("{'kind': 'list'}"));
    assertThat(read("rows: /data, rows-optional: true, columns: {id: integer}")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"<html>Sign in</html>", "{\"data\": [{\"id\": 1}", "{\"other\": 1"})
  void anAnswerThatIsNotJsonIsShown(String body) {
    server.answer(Reply.of(200, body));

    assertThat(error("rows: /data")).contains("page 1 of GET /ads is not valid JSON", body);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'@odata.nextLink': '/2'",
        "'has_more': true",
        "'nextPageToken': 'a'",
        "'links': {'next': {'href': '/2'}}",
        "'links': [{'rel': 'next', 'href': '/2'}]",
        "'pageInfo': {'hasNextPage': true}",
        "'done': false",
        "'meta': {'total_pages': 2}",
        "'total_count': 2",
        "'total': 2, 'limit': 1",
        "'offset': 'itrA/recB'",
        "'paging': {'next': {'after': '7'}}"
      })
  void anAnswerThatShowsMoreRowsNeedsPaging(String sign) {
    server.answer(Reply.json("{'data': [{'id': 1}], " + sign + "}"));

    assertThat(error("rows: /data")).contains("add paging");
    assertThat(error("")).contains("add paging");
    assertThat(error("rows: /data, paging: {type: cursor, next: /meta/token}"))
        .contains("nothing at /meta/token");
    assertThat(read("rows: /data, allow-partial: true")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'next': null",
        "'next_cursor': ''",
        "'next_cursor': 0",
        "'has_more': false, 'next_cursor': 'later'",
        "'errors': []",
        "'error': null, 'ok': true",
        "'error': {'code': 'ok', 'log_id': 'a'}",
        "'total': 120",
        "'total_count': 1, 'total_pages': 1",
        "'nextSyncToken': 'a', 'next_update': 'b'",
        "'links': {'self': {'href': '/1'}}",
        "'links': {'next': {'href': null}}",
        "'other': {'items': [{'id': 5}], 'has_more': true}"
      })
  void aTrueLastPageIsTaken(String rest) {
    server.answer(
        Reply.json(
            "{'data': [{'id': 1, 'next': 'x', 'error': 'y', 'has_more': true}], " + rest + "}"));

    for (String paging :
        List.of(
            "",
            ", paging: {type: link, next: /links/next/href}",
            ", paging: {type: cursor, next: /next}")) {
      assertThat(read("rows: /data, columns: {id: integer}" + paging))
          .as(paging)
          .containsExactly("1");
    }
  }

  @Test
  void oneRecordMayHaveKeysThatSoundLikePagingOrFailure() {
    server.answer(Reply.json("{'id': 1, 'status': 'failed', 'error': 'disk', 'next': 2}"));
    assertThat(read("")).containsExactly("1|failed|disk|2");

    server.answer(Reply.json("{'error': {'message': 'quota'}}"));
    assertThat(error("")).contains("reports a failure", "quota");
  }

  @Test
  void aCursorThatHasMovedOrEndsEarlyIsNotTheLastPage() {
    server.answer(Reply.json("{'data': [1], 'cursors': {'after': 'c2'}}"));
    assertThat(error("rows: /data, paging: {type: cursor, next: /meta/after}"))
        .contains("/cursors/after", "/meta/after");

    server.answer(
        Reply.json("{'data': [1], 'after': 'c2'}"), Reply.json("{'data': [2], 'has_more': true}"));
    assertThat(error("rows: /data, paging: {type: cursor, next: /after}"))
        .contains("page 2", "/has_more");

    server.answer(
        Reply.json("{'data': [1], 'total_count': 9}"),
        Reply.json("{'data': [], 'total_count': 9}"));
    assertThat(error("rows: /data, paging: {type: page}")).contains("/total_count", "after 1 rows");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{'data': null, 'errors': [{'message': 'slow'}]}",
        "{'data': [], 'error': 'slow'}",
        "{'data': [2], 'errors': ['part']}",
        "{'ok': false}",
        "{'data': 'slow'}",
        "{'data': [], 'status': 'PENDING'}"
      })
  void aLaterPageThatFailedInItsBodyIsNotTheEnd(String body) {
    for (String options :
        List.of(
            "paging: {type: page}", "rows-optional: true, paging: {type: cursor, next: /next}")) {
      server.answer(Reply.json("{'data': [1], 'next': 'c'}"), Reply.json(body));

      assertThat(error("rows: /data, " + options)).contains("page 2");
    }
  }

  @Test
  void nullIsAnEmptyPageOnlyWhereRowsAreOptional() {
    server.answer(
        call -> Reply.json(call.target().contains("page=1") ? "{'data': [1]}" : "{'data': null}"));

    assertThat(error("rows: /data, paging: {type: page}")).contains("rows-optional");
    assertThat(read("rows: /data, rows-optional: true, paging: {type: page}")).containsExactly("1");
  }

  @Test
  void theStatusAndHeadersCanShowThatRowsAreMissing() {
    server.answer(Reply.of(202, "[]"));
    assertThat(error("")).contains("202");
    server.answer(Reply.json("[1]", "Content-Range", "0-0/5"));
    assertThat(error("")).contains("Content-Range");
    server.answer(Reply.of(200, "", "Content-Type", "application/x-ndjson"));
    assertThat(read("columns: {id: integer}")).isEmpty();
  }

  @Test
  void aReadByPostOutlivesPassingFaults() {
    server.answer(
        Reply.json("[1]"), Reply.hangUp(), Reply.json("[2]"), Reply.of(502, ""), Reply.json("[]"));

    assertThat(read("json: {}, paging: {type: page}")).containsExactly("1", "2");
  }

  @ParameterizedTest
  @CsvSource({
    "Shift_JIS,windows-31j,東京①表",
    "ISO-8859-1,ISO-8859-1,Zoë",
    "ISO-8859-1,UTF-8,Zoë",
    "UTF-16,UTF-16,東京",
    "GBK,GBK,北京",
    "utf8mb4,UTF-8,東京"
  })
  void aBodyIsUnpackedAndReadInItsCharset(String declared, String actual, String name)
      throws IOException {
    for (String coding : List.of("identity", "gzip", "deflate")) {
      var body = new ByteArrayOutputStream();
      try (OutputStream out =
          coding.equals("gzip")
              ? new GZIPOutputStream(body)
              : coding.equals("deflate") ? new DeflaterOutputStream(body) : body) {
        out.write(("[{\"name\": \"" + name + "\"}]").getBytes(actual));
      }
      server.answer(
          Reply.bytes(
              200,
              body.toByteArray(),
              "Content-Type",
              "application/json; charset=" + declared,
              "Content-Encoding",
              coding));

      assertThat(read("")).as(coding).containsExactly(name);
      assertThat(
              pipelines
                  .lines(
                      "- {id: one, type: generate, count: 1}\n- {id: ask, type: http, connection: api, response: body}\n- {id: show, type: log, header: false}")
                  .get(0))
          .contains(name);
    }
  }

  @Test
  void bytesOutsideTheCharsetAndDamagedGzipAreNamed() throws IOException {
    server.answer(Reply.bytes(200, "[\"Zoë\"]".getBytes(ISO_8859_1)));
    assertThat(error("")).contains("is not UTF-8 text");
    server.answer(Reply.bytes(200, new byte[] {0x1f, (byte) 0x8b, 8, 0}));
    assertThat(error("")).contains("damaged or cut short");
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
