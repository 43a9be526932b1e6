package dev.ladle.pipeline.step.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.Pipelines;
import dev.ladle.testing.WebServer;
import dev.ladle.testing.WebServer.Call;
import dev.ladle.testing.WebServer.Reply;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpStepTest {
  static final String USERS =
      "- {id: users, type: rows, columns: {id: integer, name: text}, values: [[1, a], [2, b], [3,"
          + " b]]}\n";

  @AutoClose final WebServer server = new WebServer();
  @AutoClose Pipelines pipelines;

  @BeforeEach
  void connect(@TempDir Path folder) throws IOException {
    pipelines =
        new Pipelines(folder)
            .write("connections.yaml", "api: {type: http, url: '" + server.url() + "'}");
  }

  @Test
  void aColumnAloneKeepsItsTypeAndAnyOtherStaysInItsString() {
    pipelines.lines(
        """
        - id: users
          type: rows
          columns: {id: integer, price: "decimal(20,2)", ok: boolean, tags: json, day: date, note: text, gone: text}
          values: [[9007199254740993, 0.10, true, '["a"]', 2024-02-29, 'x"/${row.id}', null]]
        - id: push
          type: http
          connection: api
          method: put
          path: /users/${row.ID}?note=${row.note}
          headers: {X-Day: "${row.day}"}
          json: {all: ["${row.id}", "${row.price}", "${row.ok}", "${row.tags}", "${row.day}", "${row.gone}"], text: "${row.id}: ${row.note}"}
        """
            .replace("'x\"/${", "'x\"/$${"));

    Call call = server.calls().get(0);
    assertThat(call.method() + " " + call.target())
        .isEqualTo("PUT /users/9007199254740993?note=x%22%2F%24%7Brow.id%7D");
    assertThat(call.header("X-Day")).isEqualTo("2024-02-29");
    assertThat(call.body())
        .isEqualTo(
            "{\"all\":[9007199254740993,0.10,true,[\"a\"],\"2024-02-29\",null],\"text\":\"9007199254740993:"
                + " x\\\"/${row.id}\"}");
  }

  @Test
  void answersFillAColumnInOrderAndARefusalIsABadRow() {
    server.answer(
        call ->
            call.path().equals("/2")
                ? Reply.of(422, "no such user")
                : Reply.of(200, "é" + call.path()));
    String steps =
        USERS + "- {id: ask, type: http, connection: api, path: '/${row.id}', response: body}\n";

    assertThat(pipelines.run(steps).error()).contains("ask", "422: no such user");
    assertThat(
            pipelines.lines(
                steps
                    + "- {id: show, type: log, header: false}\n"
                    + "- {id: bad, type: csv-output, from: ask.errors, path: bad.csv}"))
        .containsExactly("1|a|é/1", "3|b|é/3");
  }

  @Test
  void aRefusedSignInStopsAtTheFirstRow() {
    server.answer(Reply.of(401, "expired"));

    assertThat(
            pipelines
                .run(USERS + "- {id: ask, type: http, connection: api, max-errors: 100}")
                .error())
        .contains("401: expired");
    assertThat(server.calls()).hasSize(1);
  }

  @Test
  void aBatchEndsWhenItIsFullOrItsPathChanges() {
    pipelines.lines(
        USERS + "- {id: push, type: http, connection: api, batch: 2, wrap: /data/records}");
    pipelines.lines(
        USERS
            + "- {id: push, type: http, connection: api, batch: 9, path: '/${row.name}', json:"
            + " '${row.id}'}");

    assertThat(server.calls())
        .extracting(call -> call.target() + " " + call.body().replace('"', '\''))
        .containsExactly(
            "/ {'data':{'records':[{'id':1,'name':'a'},{'id':2,'name':'b'}]}}",
            "/ {'data':{'records':[{'id':3,'name':'b'}]}}",
            "/a [1]",
            "/b [2,3]");
  }

  @Test
  void aValueThatWouldChangeTheRequestIsABadRowAndIsNotSent() {
    Pipelines.Result result =
        pipelines.run(
            """
            - {id: users, type: rows, columns: {id: text, note: text}, values: [[.., a], [null, a], [x, "a\\r\\nX-Admin: 1"], [ok, a]]}
            - {id: drop, type: http, connection: api, method: delete, path: '/users/${row.id}', headers: {X-Note: '${row.note}'}, max-errors: 9}
            """);

    assertThat(result.succeeded().step("drop").errors()).isEqualTo(3);
    assertThat(server.targets()).containsExactly("/users/ok");
  }

  @Test
  void aMisspeltColumnIsFoundBeforeAnyCall() {
    assertThat(
            pipelines
                .run(USERS + "- {id: push, type: http, connection: api, form: {n: '${row.nmae}'}}")
                .error())
        .contains("did you mean 'name'");
    assertThat(server.calls()).isEmpty();
  }

  @Test
  void aPreviewSendsOnlyGetRequests() {
    String steps =
        USERS
            + "- {id: ask, type: http, connection: api, response: body}\n"
            + "- {id: push, type: http, connection: api, json: {}}";

    assertThat(pipelines.preview(steps, "push").rows()).hasSize(3);
    assertThat(server.calls()).extracting(Call::method).containsExactly("GET", "GET", "GET");
  }
}
