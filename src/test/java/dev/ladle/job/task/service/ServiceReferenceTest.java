package dev.ladle.job.task.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.Commands;
import dev.ladle.testing.MailServer;
import dev.ladle.testing.SlackStandIn;
import dev.ladle.testing.TableauStandIn;
import dev.ladle.testing.WebServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the reference's examples that need another system. */
class ServiceReferenceTest {
  @Test
  void eachReachesItsService(@TempDir Path folder) throws IOException {
    Commands commands = Commands.onCopyOf(Path.of("examples", "reference"), folder);
    try (WebServer api = new WebServer();
        SlackStandIn slack = new SlackStandIn();
        MailServer mail = new MailServer();
        TableauStandIn tableau = new TableauStandIn()) {
      api.answer(WebServer.Reply.json("{'data': [{'id': 7}]}"));
      commands.write(
          "connections.yaml",
          "api: {type: http, url: '%s'}\nchat: %s\nmailer: %s\ndashboards: %s"
              .formatted(api.url(), slack.webhook(), mail.settings(), tableau.settings()));

      List<String> printed =
          Stream.of(
                  "steps/http-input",
                  "steps/http",
                  "tasks/http",
                  "tasks/slack",
                  "tasks/mail",
                  "tasks/tableau-refresh")
              .flatMap(
                  name ->
                      commands
                          .ladle(
                              "run",
                              name + ".yaml",
                              "--connections",
                              commands.path("connections.yaml"))
                          .exiting(0)
                          .lines()
                          .stream())
              .toList();

      assertThat(printed).containsExactly("id", "7");
      assertThat(api.targets())
          .containsExactly("/orders", "/customers/A", "/customers/C", "/exports");
      assertThat(slack.texts()).hasSize(1);
      assertThat(mail.received()).hasSize(1);
      assertThat(tableau.events()).contains("ended orders");
    }
  }
}
