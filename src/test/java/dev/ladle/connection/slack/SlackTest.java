package dev.ladle.connection.slack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.core.Cancellation;
import dev.ladle.testing.Clients;
import dev.ladle.testing.SlackStandIn;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SlackTest {
  @AutoClose final SlackStandIn slack = new SlackStandIn();
  @AutoClose final Clients clients = new Clients();

  void post(String settings, String text, String channel) {
    clients.open(Slack.class, settings).post(text, channel, new Cancellation());
  }

  @Test
  void postsOnceByWebhookOrBotThroughARateLimit() {
    slack.limitOnce();
    post(slack.webhook(), "売上", null);
    slack.limitOnce();
    post(slack.bot(), "two", null);

    assertThat(slack.texts()).containsExactly("売上", "two");
    assertThat(slack.messages()).allMatch(message -> message.path("parse").asText().equals("none"));
  }

  @Test
  void aRefusalWithStatus200IsAFailure() {
    assertThatThrownBy(() -> post(slack.bot(), "x", "#other"))
        .hasMessageContainingAll("not_in_channel", "invite the bot");
  }

  @Test
  void aRevokedWebhookIsReportedWithoutItsAddress() {
    assertThatThrownBy(() -> post(slack.webhook().replace("B1", "B2"), "x", null))
        .hasMessageContaining("no_service")
        .message()
        .doesNotContain("Secret");
  }

  @Test
  void aWebhookDoesNotPretendToChooseAChannel() {
    assertThatThrownBy(() -> post(slack.webhook(), "x", "#other"))
        .hasMessageContaining("its own channel");
  }

  @Test
  void aLongMessageIsCutAtALine() {
    post(slack.webhook(), "a line\n".repeat(10_000), null);

    assertThat(slack.texts().get(0)).hasSizeLessThan(40_000).endsWith("a line\n…");
  }

  @Test
  void aTestPostsNothing() {
    assertThat(clients.open(Slack.class, slack.webhook()).test()).contains("nothing was posted");
    assertThat(clients.open(Slack.class, slack.bot()).test())
        .isEqualTo("signed in to Acme as ladle");
    assertThatThrownBy(clients.open(Slack.class, slack.bot().replace("bot-", "old-"))::test)
        .hasMessageContaining("invalid_auth");
    assertThatThrownBy(clients.open(Slack.class, slack.webhook().replace("B1", "B2"))::test)
        .hasMessageContaining("no_service");
    assertThat(slack.messages()).isEmpty();
  }
}
