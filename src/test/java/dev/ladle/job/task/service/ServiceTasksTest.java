package dev.ladle.job.task.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.Commands;
import dev.ladle.testing.MailServer;
import dev.ladle.testing.SlackStandIn;
import dev.ladle.testing.WebServer;
import dev.ladle.testing.WebServer.Reply;
import jakarta.mail.Multipart;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ServiceTasksTest {
  @AutoClose final WebServer server = new WebServer();
  @AutoClose final SlackStandIn slack = new SlackStandIn();
  Commands commands;

  @BeforeEach
  void connect(@TempDir Path folder) {
    commands = new Commands(folder);
    commands.write(
        "connections.yaml",
        "api: {type: http, url: '%s', token: api-Secret}\nchat: %s\n"
            .formatted(server.url(), slack.webhook()));
  }

  @Test
  void aValueStaysAValueInPathFormAndJson() {
    commands
        .run(
            """
            variables: {name: 'a/b&c="d"'}
            tasks:
              - {id: one, type: http, connection: api, path: '/users/${name}', json: {hello: 'hi ${name}', n: 1}}
              - {id: two, type: http, connection: api, method: PATCH, form: {name: '${name}'}}
            """)
        .exiting(0);

    assertThat(server.targets()).containsExactly("/users/a%2Fb%26c%3D%22d%22", "/");
    assertThat(server.calls().get(0).body())
        .isEqualTo("{\"hello\":\"hi a/b&c=\\\"d\\\"\",\"n\":1}");
    assertThat(server.calls().get(1).form()).isEqualTo(Map.of("name", "a/b&c=\"d\""));
  }

  @Test
  void aRefusalFailsTheTaskWithItsReasonAndNoSecret() {
    server.answer(
        call ->
            Reply.of(403, "not allowed: " + call.target() + " " + call.header("Authorization")));

    var printed =
        commands
            .run(
                "{variables: {key: {required: true, secret: true}}, tasks: [{id: t, type: http,"
                    + " connection: api, path: '/${key}'}]}",
                "--var",
                "key=my Secret/1")
            .exiting(1);

    assertThat(printed.err() + commands.report())
        .contains("403: not allowed")
        .doesNotContain("Secret");
  }

  @Test
  void aTasksTimeoutEndsAStalledCall() {
    server.answer(Reply.stalled());

    commands
        .run("tasks: [{id: t, type: http, connection: api, timeout: 300 milliseconds}]")
        .exiting(1);

    assertThat(commands.report().path("error").asText()).containsIgnoringCase("time");
  }

  @Test
  void onlyTheAuthorCanMentionOrLinkInSlack() {
    commands
        .run(
            "{variables: {x: '<!channel> & <https://example.com|click>'}, tasks: [{id: t, type:"
                + " slack, connection: chat, message: '<!here> ${x}'}]}")
        .exiting(0);

    assertThat(slack.texts())
        .containsExactly("<!here> &lt;!channel&gt; &amp; &lt;https://example.com|click&gt;");
  }

  @Test
  void mailCarriesTheFilesOfAGlobAndNeverGoesWithoutThem() throws Exception {
    try (MailServer mail = new MailServer()) {
      commands.write("connections.yaml", "post: " + mail.settings());
      String job =
          "tasks: [{id: t, type: mail, connection: post, to: ops@example.com, subject: Sales,"
              + " attachments: 'out/*.csv'}]";

      assertThat(commands.run(job).exiting(1).err()).contains("no file matches the attachment");
      commands.write("out/a.csv", "1");
      commands.write("out/b.csv", "2");
      commands.run(job).exiting(0);

      assertThat(mail.received()).hasSize(1);
      assertThat(((Multipart) mail.received().get(0).getContent()).getBodyPart(2).getFileName())
          .isEqualTo("b.csv");
    }
  }
}
