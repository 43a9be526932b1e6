package dev.ladle.job.task.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.Commands;
import dev.ladle.testing.SlackStandIn;
import dev.ladle.testing.TableauStandIn;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.WebServer;
import dev.ladle.testing.WebServer.Call;
import dev.ladle.testing.WebServer.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class AdReportsExampleTest {
  @AutoClose final WebServer ads = new WebServer();
  @AutoClose final SlackStandIn slack = new SlackStandIn();
  @AutoClose final TableauStandIn tableau = new TableauStandIn();
  final Set<String> broken = ConcurrentHashMap.newKeySet();
  int tokens;
  int answers;

  static String accountDay(Call call) {
    return call.path().split("/")[2] + " " + call.query().get("day");
  }

  /** Each report has two pages. Now and then the API asks for patience, or forgets its token. */
  synchronized Reply answer(Call call) {
    if (call.path().equals("/token")) {
      return Reply.json("{'access_token': 'token-" + ++tokens + "', 'expires_in': 3600}");
    } else if (!("Bearer token-" + tokens).equals(call.header("Authorization"))) {
      return Reply.of(401, "expired");
    } else if (++answers % 70 == 0) {
      tokens++;
      return Reply.of(401, "expired");
    } else if (answers % 11 == 0) {
      return Reply.of(429, "slow down", "Retry-After", "0");
    }
    boolean second = call.query().containsKey("cursor");
    if (second && broken.contains(accountDay(call))) {
      return Reply.of(500, "the report is not ready");
    }
    return Reply.json(
        "{'data': [{'campaign': '%s', 'clicks': 1, 'cost': 0.25}], 'meta': {'next': %s}}"
            .formatted(second ? "b" : "a", second ? null : "'more'"));
  }

  @Test
  void loadsNinetyAccountDaysReportsThoseThatFailAndRetriesOnlyThose(@TempDir Path folder)
      throws IOException {
    TestDatabase warehouse = TestDatabase.sqlite(folder.resolve("warehouse.db"));
    warehouse.sql(
        "create table ad_reports (campaign text, clicks integer, cost decimal(12,2), account text,"
            + " day date)",
        "insert into ad_reports values ('stale', 1000, 1, 'south', '2024-03-10'), ('stale', 1000,"
            + " 1, 'north', '2024-03-10'), ('old', 7, 1, 'north', '2024-03-01')");
    Commands commands = new Commands(folder);
    commands.write(
        "connections.yaml",
        """
        ads: {type: http, url: "%1$s", rate-limit: 60 per second, oauth2: {token-url: "%1$s/token", client-id: etl, client-secret: ads-Secret}}
        warehouse: %2$s
        bi: %3$s
        chat: %4$s
        """
            .formatted(ads.url(), warehouse.yaml(), tableau.settings(), slack.webhook()));
    ads.answer(this::answer);
    broken.addAll(List.of("south 2024-03-10", "west 2024-03-31"));

    commands
        .run(
            Files.readString(Path.of("examples/ad-reports/ad-reports.yaml")),
            "--at",
            "2024-04-01T05:00:00+09:00")
        .exiting(1);

    assertThat(slack.texts())
        .singleElement()
        .asString()
        .contains("2 of 90", "the report is not ready", "\nsouth, 2024-03-10", "\nwest, 2024-03-31")
        .doesNotContain("north");
    assertThat(warehouse.rows("select account from ad_reports where campaign = 'stale'"))
        .containsExactly("south");
    assertThat(warehouse.rows("select count(*) from ad_reports where campaign in ('a', 'b')"))
        .containsExactly("176");
    assertThat(tableau.events()).isEmpty();

    Set<String> failed = Set.copyOf(broken);
    broken.clear();
    ads.calls().clear();
    commands.retry().exiting(0);

    assertThat(
            ads.calls().stream()
                .filter(call -> !call.path().equals("/token"))
                .map(AdReportsExampleTest::accountDay)
                .collect(Collectors.toSet()))
        .isEqualTo(failed);
    assertThat(warehouse.rows("select count(*), sum(clicks) from ad_reports"))
        .containsExactly("181|187");
    assertThat(tableau.events())
        .containsExactly("sign in", "POST datasources/ads/refresh", "ended ads", "sign out");
    assertThat(slack.texts()).hasSize(1);
  }
}
