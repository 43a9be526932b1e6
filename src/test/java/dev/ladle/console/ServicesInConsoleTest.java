package dev.ladle.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.ladle.testing.ConsoleProcess;
import dev.ladle.testing.MailServer;
import dev.ladle.testing.S3Server;
import dev.ladle.testing.SftpServer;
import dev.ladle.testing.SlackStandIn;
import dev.ladle.testing.WebServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("packaged")
class ServicesInConsoleTest {
  final ConsoleProcess.Api team = ConsoleProcess.shared().newWorkspace();

  void connect(String name, String yaml) throws IOException {
    team.connect(name, new YAMLMapper().readTree(yaml).toString());
  }

  JsonNode run(String definition) {
    team.define("main", definition);
    return team.finish(team.launch("main", "{}"));
  }

  @Test
  void aFailureIsToldWithALinkAndSoIsTheRecovery() throws Exception {
    try (SlackStandIn slack = new SlackStandIn();
        MailServer mail = new MailServer()) {
      connect("chat", slack.webhook());
      connect("post", mail.settings());
      String job =
          """
          notify: [{connection: chat}, {connection: post, to: ops@example.com, on: failure}]
          tasks: [{id: check, type: file-exists, path: a.csv}]
          on-failure: [{id: tell, type: slack, connection: chat, message: "See ${run.url}"}]
          """;

      String page = team.page("/runs/" + run(job).path("id").asText());
      team.upload("a.csv", "a");
      run(job);

      assertThat(slack.texts()).hasSize(3);
      assertThat(slack.texts().get(0)).isEqualTo("See <" + page + ">");
      assertThat(slack.texts().get(1)).contains("main failed", "<" + page + "|");
      assertThat(slack.texts().get(2)).contains("main has recovered");
      assertThat(mail.received()).hasSize(1);
      assertThat(mail.received().get(0).getContent()).asString().startsWith(page);
    }
  }

  @Test
  void rowsGoFromAnApiToS3AndOnToSftp(@TempDir Path drop) throws IOException {
    try (WebServer api = new WebServer();
        SftpServer sftp = new SftpServer(drop)) {
      api.answer(WebServer.Reply.json("[{'id': 1}]"));
      connect("api", "{type: http, url: '" + api.url() + "'}");
      connect("lake", S3Server.shared().settings(team.workspace()));
      connect("partner", sftp.settings());

      JsonNode report =
          run(
              """
              tasks:
                - id: fetch
                  type: pipeline
                  steps: [{id: read, type: http-input, connection: api}, {id: keep, type: parquet-output, connection: lake, path: a.parquet}]
                - id: send
                  type: pipeline
                  steps: [{id: read, type: parquet-input, connection: lake, path: a.parquet}, {id: keep, type: csv-output, connection: partner, path: a.csv}]
                - {id: back, type: file, action: copy, from-connection: partner, path: a.csv, to: copy.csv}
              """);

      assertThat(report.path("status").asText()).as(report.toString()).isEqualTo("succeeded");
      assertThat(team.send("GET", "files/copy.csv", "")).isEqualTo("id\n1\n");
    }
  }

  @Test
  void noTaskReachesTheHost() {
    team.upload("a.csv", "a");

    assertThat(run("tasks: [{id: t, type: shell, command: 'true'}]").path("error").asText())
        .contains("shell tasks are off");
    assertThat(
            run("tasks: [{id: t, type: file, action: copy, path: a.csv, to: ../a.csv}]")
                .path("error")
                .asText())
        .contains("leaves the workspace");
  }
}
