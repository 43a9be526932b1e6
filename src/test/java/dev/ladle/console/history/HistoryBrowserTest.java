package dev.ladle.console.history;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.ladle.testing.ConsoleProcess;
import dev.ladle.testing.Tab;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("packaged")
class HistoryBrowserTest {
  private final ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();

  @Test
  void runsAreFilteredAndPagedAndACellOfTheGridOpensItsLog() {
    api.define(
        "check",
        """
        variables: {n: "0"}
        tasks:
          - {id: say, type: log, message: "run ${n}"}
          - {id: verify, type: condition, where: "${n} <> '31'"}
          - {id: last, type: log, message: done}
        """);
    api.define("other", "tasks: [{id: say, type: log, message: other}]");
    IntStream.rangeClosed(1, 31)
        .mapToObj(n -> api.launch("check", "{\"variables\": {\"n\": \"" + n + "\"}}"))
        .toList()
        .forEach(api::finish);
    api.finish(api.launch("other", "{}"));
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/runs");
      assertThat(page.locator(".runs tbody a").first()).hasText("other");
      page.getByLabel("Job or pipeline").selectOption("check");
      assertThat(page.locator(".duration")).hasCount(30);
      assertThat(page.locator("h1")).hasText("check");
      assertThat(page.locator(".cell.failed")).hasCount(1);
      assertThat(page.locator(".cell.skipped")).hasCount(1);
      tab.look("history-grid");
      tab.link("Next").click();
      assertThat(page.locator(".runs tbody tr")).hasCount(1);
      tab.link("Previous").click();
      assertThat(page.locator(".runs tbody tr")).hasCount(30);

      page.getByLabel("Status").selectOption("failed");
      assertThat(page.locator(".runs tbody tr")).hasCount(1);
      page.locator("#to").fill("2001-01-01");
      assertThat(page.locator(".empty h2")).hasText("No run matches");
      page.locator("#to").fill("");
      page.locator("a.cell.succeeded").click();
      assertThat(page.locator(".log-line .message")).hasText("run 31");
    }
  }

  @Test
  void theCalendarShowsLoadedFailedAndMissingDaysAndRunsARange() {
    String job =
        """
        tasks:
          - id: load
            type: file-exists
            path: "${day}.csv"
            loop: {type: dates, from: 2024-01-30, to: 2024-02-03, variables: {day: {}}}
        """;
    api.define("daily", job);
    api.upload("2024-01-30.csv", "");
    api.finish(api.launch("daily", "{}"));
    try (Tab tab = new Tab(api, "zh-CN", ColorScheme.DARK)) {
      Page page = tab.open("/runs?definition=daily");
      tab.link("日历").click();
      assertThat(page.locator(".day.succeeded")).hasText("30");
      assertThat(page.locator(".day.failed")).hasText("31");
      assertThat(page.locator(".day.warning")).hasText(new String[] {"1", "2", "3"});
      page.locator("#day-2024-02-01").click();
      assertThat(page.locator("#to")).hasValue("2024-02-01");
      page.locator("#day-2024-01-31").click();
      assertThat(page.locator("#from")).hasValue("2024-01-31");
      tab.look("history-calendar");

      api.upload("2024-01-31.csv", "");
      api.upload("2024-02-01.csv", "");
      tab.button("运行这些日期").click();
      assertThat(page.locator(".iterations td.mono"))
          .hasText(new String[] {"2024-01-31", "2024-02-01"});
      page.locator("#launch button.primary").click();
      assertThat(page.locator(".page-head .status")).hasText("成功");
      tab.open("/runs?definition=daily&calendar=load");
      assertThat(page.locator(".day.succeeded")).hasText(new String[] {"30", "31", "1"});
      assertThat(page.locator(".day.warning")).hasText(new String[] {"2", "3"});
      Assertions.assertThat(api.send("GET", "definitions/daily", "")).isEqualTo(job);
    }
  }

  @Test
  void aWeeklyLoopMissesOnlyTheDaysThatItWouldVisit() {
    api.define(
        "weekly",
        """
        variables: {account: {required: true}}
        tasks:
          - id: load
            type: log
            message: "${account} ${day}"
            loop: {type: dates, from: 2024-01-01, to: 2024-01-20, every: 1 week, variables: {day: {}}}
        """);
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/runs?definition=weekly&calendar=load");
      assertThat(page.locator(".day.warning")).hasText(new String[] {"1", "8", "15"});
    }
  }
}
