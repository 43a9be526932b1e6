package dev.ladle.console.history;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.ladle.console.store.Home;
import dev.ladle.console.store.StoreLocation;
import dev.ladle.testing.ConsoleProcess;
import dev.ladle.testing.Tab;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.Map;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("packaged")
class OnCallBrowserTest {
  private static final String READS =
      """
      variables: {region: {default: jp}}
      steps: [{id: read, type: csv-input, path: "${region}.csv"}]
      """;

  private static String ran(ConsoleProcess.Api api, String name, String region) {
    String run = api.launch(name, "{\"variables\": {\"region\": \"" + region + "\"}}");
    api.finish(run);
    return run;
  }

  private static Locator repairOf(Page page, String run) {
    return page.locator("tr[data-key='" + run + "'] .repair");
  }

  /** A second page, on which a failed request is expected and no fault. */
  private static Page beside(Tab tab, String url) {
    Page page = tab.page().context().newPage();
    page.navigate(url);
    return page;
  }

  @Test
  void aFailureStaysOnTheListUntilItsOwnWorkIsDone() {
    ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();
    api.define("sales", READS);
    api.define(
        "slow", "schedule: {cron: '0 0 1 1 *'}\ntasks: [{id: pause, type: wait, for: 1 hour}]");
    api.upload("jp.csv", "n\n1\n");
    String us = ran(api, "sales", "us");
    String eu = ran(api, "sales", "eu");
    ran(api, "sales", "jp");
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/definitions");
      assertThat(page.locator("#standing-failing a")).containsText("2 runs");
      assertThat(page.locator("#standing-next a")).containsText("slow");
      String slow = api.launch("slow", "{}");
      try {
        assertThat(page.locator("#standing-running a")).containsText("slow");
        page.setViewportSize(360, 740);
        Assertions.assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(360);
        assertThat(page.locator("#standing-next a")).isInViewport();
        tab.look("list-summary-phone");
        page.locator("#standing-failing a").click();
        assertThat(page).hasURL(api.page("/runs/" + eu));

        tab.open("/runs");
        assertThat(repairOf(page, us)).hasText("Not repaired");
        String again = api.retry(us);
        api.finish(again);
        assertThat(repairOf(page, again)).hasText("Not repaired");
        assertThat(repairOf(page, us)).hasText("Its retry failed");
        Assertions.assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(360);
      } finally {
        api.send("POST", "runs/" + slow + "/cancel", "");
      }
      api.finish(slow);

      page.setViewportSize(1280, 800);
      tab.open("/runs?definition=sales");
      api.upload("us.csv", "n\n1\n");
      api.upload("eu.csv", "n\n1\n");
      api.finish(api.retry(api.get("runs?definition=sales").at("/runs/0/id").asText()));
      ran(api, "sales", "eu");
      assertThat(repairOf(page, us)).hasText("Repaired by a retry");
      assertThat(repairOf(page, eu)).hasText("A later run succeeded");
      tab.look("history-repairs");
      tab.open("/definitions");
      assertThat(page.locator("#standing-failing")).containsText("No failure is open.");
    }
  }

  @Test
  void aDeadConsoleIsPlainToSeeAndItsMissedTimesHideNoFailure(@TempDir Path folder)
      throws SQLException {
    try (ConsoleProcess console = new ConsoleProcess(folder, Map.of());
        Tab tab = new Tab(console.workspace("default"))) {
      ConsoleProcess.Api api = console.workspace("default");
      api.define("sales", "schedule: {cron: '0 0 1 6 *', catch-up: none}\n" + READS);
      api.define("slow", "tasks: [{id: pause, type: wait, for: 1 hour}]");
      api.connect("ads", "{\"type\": \"http\", \"url\": \"https://ads.example?key=hush\"}");
      ran(api, "sales", "us");
      tab.open("/files");
      Page list = beside(tab, api.page("/definitions"));
      Page run = beside(tab, api.page("/runs/" + api.launch("slow", "{}")));
      assertThat(list.locator("#lost")).isHidden();

      console.stop();
      assertThat(run.locator("#lost")).isVisible();
      assertThat(list.locator("#lost")).isVisible();
      run.screenshot(new Page.ScreenshotOptions().setPath(Path.of("target/screenshots/dead.png")));
      LocalDate missed = Year.now(ZoneOffset.UTC).minusYears(25).atMonth(6).atDay(1);
      sql(
          console,
          "update definition set next_due = %d where name = 'sales'"
              .formatted(missed.atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli()));
      // As the first release stored it.
      sql(console, "update connection set settings = replace(settings, '********', 'hush')");
      console.start();

      assertThat(list.locator("#standing-late a")).containsText("sales");
      assertThat(list.locator("#lost")).isHidden();
      assertThat(run.locator("#lost")).isHidden();
      list.navigate(api.page("/runs?status=skipped"));
      assertThat(list.locator(".runs tbody tr").last()).containsText("Jun 1, " + missed.getYear());
      list.navigate(api.page("/definitions"));
      assertThat(list.locator("tr[data-key=sales] .last")).containsText("Failed");
      console.stop();
      Assertions.assertThat(sql(console, "select settings from connection"))
          .contains("?key=********");
    }
  }

  private static String sql(ConsoleProcess stopped, String sql) throws SQLException {
    try (Connection store = StoreLocation.of(new Home(stopped.home()), Map.of()).connect();
        Statement statement = store.createStatement()) {
      ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
      return rows != null && rows.next() ? rows.getString(1) : "";
    }
  }

  @Test
  void theLogTellsEachIterationAndTheFailingRowIsShown() {
    ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();
    api.upload("1.csv", "n\n1\n2\n" + "odd\n".repeat(120));
    api.upload("2.csv", "n\n3\n" + "odd\n".repeat(149) + "12x\n");
    api.define(
        "daily",
        """
        tasks:
          - id: fetch
            type: pipeline
            loop: {type: list, variables: part, values: [1, 2]}
            steps: [{id: read, type: csv-input, path: "${part}.csv", columns: {n: integer}, max-errors: 150}]
        """);
    String run = api.launch("daily", "{}");
    api.finish(run);
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/runs/" + run + "?text=FETCH+%231");
      assertThat(page.locator(".log-line .message"))
          .hasText(
              new String[] {
                "succeeded for 1; 2 rows at read; 120 bad rows at read",
                "read set aside 120 bad rows"
              });
      page.locator("[name=text]").fill("warning");
      assertThat(page.locator(".log-line .message"))
          .hasText(new String[] {"read set aside 120 bad rows"});

      tab.open("/runs/" + run + "?tab=bad");
      assertThat(page.locator(".bad-row")).hasCount(100);
      assertThat(page.locator(".bad-row").first()).containsText("Failed the pipeline");
      assertThat(page.locator(".bad-row").first()).containsText("'12x' is not a number");
      tab.look("run-fatal-row");
    }
  }

  @Test
  void everyErrorPageLeadsOn() {
    ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();
    try (Tab tab = new Tab(api)) {
      tab.open("/files");
      Page page = beside(tab, api.page("/runs/gone"));
      page.getByText("History").click();
      assertThat(page).hasURL(api.page("/runs"));
      for (String path : new String[] {"/no/such/page", "/settings/tokens/revoke"}) {
        page.navigate(api.page(path));
        assertThat(page.getByText("Back to the start")).isVisible();
      }

      page.navigate(api.page("/settings/tokens"));
      page.locator("#label").fill("ci");
      page.locator("form.card [name=csrf-token]").evaluate("field => field.value = 'old'");
      page.getByText("Create token").click();
      assertThat(page.locator("main")).containsText("this form has expired");
      page.screenshot(
          new Page.ScreenshotOptions().setPath(Path.of("target/screenshots/error.png")));
      page.locator("a.primary").click();
      assertThat(page).hasURL(api.page("/settings/tokens"));

      page.navigate(api.console().url() + "/sign-in");
      page.context().clearCookies();
      page.locator("[name=name]").fill("a".repeat(20_000));
      page.locator("[name=password]").fill("a");
      page.keyboard().press("Enter");
      assertThat(page.locator("main")).containsText("larger than the limit");
      assertThat(page.locator("a.primary")).hasAttribute("href", "/sign-in");
    }
  }
}
