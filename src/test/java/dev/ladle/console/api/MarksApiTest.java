package dev.ladle.console.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.console.access.Role;
import dev.ladle.testing.ConsoleProcess;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("packaged")
class MarksApiTest {
  private final ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();

  private int rowsRead(String body) {
    JsonNode report = api.finish(api.launch("copy", body));
    assertThat(report.get("status").asText()).as(report.toString()).isEqualTo("succeeded");
    return report.at("/tasks/1/steps/0/rows").asInt();
  }

  @Test
  void theConsoleShowsMarksAndReadsEverythingAgainWhenAsked() {
    api.connect("db", "{\"type\": \"sqlite\", \"path\": \"shop.db\"}");
    api.define(
        "copy",
        """
        tasks:
          - {id: grow, type: sql, connection: db, sql: "create table if not exists s (id integer primary key); insert into s values (null)"}
          - id: load
            type: pipeline
            steps:
              - {id: read, type: table-input, connection: db, table: s, incremental: id}
              - {id: write, type: table-output, connection: db, table: t}
          - {id: equal, type: data-check, connection: db, sql: "select (select count(*) from s) = count(*) from t"}
        """);
    assertThat(rowsRead("")).isEqualTo(1);
    assertThat(rowsRead("")).isEqualTo(1);
    assertThat(rowsRead("{\"fullRefresh\": true}")).isEqualTo(3);
    assertThat(rowsRead("")).isEqualTo(1);
    JsonNode mark = api.get("marks/copy").at("/marks/0");
    assertThat(mark.toString())
        .contains(
            "\"task\":\"load\"", "\"source\":\"shop.db\"", "\"table\":\"t\"", "\"value\":\"4\"");
    api.withRole(Role.VIEWER).request().get("marks/copy").then().statusCode(403);
  }
}
