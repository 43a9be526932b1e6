package dev.ladle.console.monitor;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.ColorScheme;
import dev.ladle.testing.ConsoleProcess;
import dev.ladle.testing.Tab;
import dev.ladle.testing.WebServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("packaged")
class RunBrowserTest {
  private final ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();

  /** Calls to the connection "gate" wait until this is complete. */
  private final CompletableFuture<WebServer.Reply> opened = new CompletableFuture<>();

  private final WebServer gate = new WebServer();

  @BeforeEach
  void closeTheGate() {
    gate.answer(call -> opened.join());
    api.connect("gate", "{\"type\": \"http\", \"url\": \"" + gate.url() + "\"}");
  }

  @AfterEach
  void stopTheGate() {
    openTheGate();
    gate.close();
  }

  private void openTheGate() {
    opened.complete(WebServer.Reply.json("{}"));
  }

  private String ran(String name) {
    String run = api.launch(name, "{}");
    api.finish(run);
    return run;
  }

  private static String downloaded(Page page, Locator link) throws IOException {
    return Files.readString(page.waitForDownload(link::click).path());
  }

  @Test
  void aFailedDayShowsItsCauseAndBadRowAndIsRetriedAlone() throws IOException {
    api.upload("2024-01-01.csv", "sku,count\na,1\n");
    api.upload("2024-01-02.csv", "sku,count\n<img src=x>,=1+1\n");
    api.upload("2024-01-03.csv", "sku,count\nc,3\n");
    String job =
        """
        # first version
        tasks:
          - id: load
            type: pipeline
            loop: {type: dates, from: 2024-01-01, to: 2024-01-03, variables: {day: {}}, on-error: skip}
            steps:
              - {id: read, type: csv-input, path: "${day}.csv", columns: {count: integer}}
              - {id: show, type: log, header: false}
          - {id: last, type: log, message: finished}
        """;
    api.define("daily", job);
    String run = ran("daily");
    api.define("daily", job.replace("first", "second"));
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/runs/" + run);
      assertThat(page.locator(".node.failed")).containsText(new String[] {"load", "read"});
      assertThat(page.locator(".node.skipped")).containsText("last");
      tab.link("Show what failed").click();
      assertThat(page.locator(".iterations td.mono")).hasText(new String[] {"2024-01-02"});
      assertThat(page.locator(".iterations .error")).containsText("=1+1");
      assertThat(page.locator(".log-line"))
          .containsText(
              new String[] {"stopped early; 0 rows at read; 1 bad row at read", "failed for"});
      assertThat(page.locator(".log-line")).hasCount(2);
      tab.look("run-failed");

      page.reload();
      assertThat(page.locator(".iterations td.mono")).hasText(new String[] {"2024-01-02"});
      page.locator("#side .tabs a").nth(1).click();
      assertThat(page.locator(".bad-row dd")).hasText(new String[] {"<img src=x>", "=1+1"});
      Assertions.assertThat(downloaded(page, tab.link("Download CSV")))
          .startsWith("\uFEFFstep,file,line,error,sku,count\nread,2024-01-02.csv,2,")
          .endsWith(",<img src=x>,'=1+1\n");
      tab.link("Definition").click();
      assertThat(page.locator("#side pre")).containsText("# first version");

      api.upload("2024-01-02.csv", "sku,count\nb,2\n");
      tab.link("Retry what failed").click();
      assertThat(page.locator("h1")).hasText("Retry daily");
      assertThat(page.locator(".iterations td.mono")).hasText(new String[] {"2024-01-02"});
      tab.look("run-retry");
      tab.button("Retry").click();
      assertThat(page.locator(".page-head .status")).hasText("Succeeded");
      assertThat(page.locator(".log-line .message:not(.remark)"))
          .hasText(new String[] {"b|2", "finished"});
    }
  }

  @Test
  void aHeldPipelineShowsItsFullBufferAndCanBeCancelledOnAPhone() {
    api.define(
        "calls",
        """
        steps:
          - {id: numbers, type: generate, count: 100000000}
          - {id: call, type: http, connection: gate, method: GET, path: "/${row.n}"}
        """);
    String run = api.launch("calls", "{}");
    try (Tab tab = new Tab(api, "ja", ColorScheme.DARK)) {
      tab.page().setViewportSize(390, 800);
      Page page = tab.open("/runs/" + run);
      assertThat(page.locator(".hop-note")).hasText("100%");
      assertThat(page.locator(".node.running").first())
          .containsText(Pattern.compile("[1-9].* 行 · .*/秒"));
      Assertions.assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(390);
      tab.look("run-phone");
      page.onDialog(Dialog::accept);
      tab.button("実行を中止").click();
      assertThat(page.locator(".page-head .status")).hasText("キャンセル済み");
    }
  }

  @Test
  void theLogGoesOnWithoutAGapOrARepeatAfterItsStreamBreaks() {
    api.define(
        "held",
        """
        tasks:
          - {id: before, type: log, message: line 0}
          - {id: hold, type: http, connection: gate, path: /}
          - {id: say, type: log, message: "line ${n}", loop: {type: list, variables: n, values: [1, 2, 3, 4, 5, 6]}}
        """);
    String run = api.launch("held", "{}");
    org.awaitility.Awaitility.await()
        .atMost(ConsoleProcess.PATIENCE)
        .until(() -> !gate.calls().isEmpty());
    try (Tab tab = new Tab(api)) {
      Page page = tab.page();
      List<Route> held = new ArrayList<>();
      page.route("**/events?*", held::add, new Page.RouteOptions().setTimes(1));
      tab.open("/runs/" + run);
      assertThat(page.locator(".node.running")).containsText("hold");
      page.waitForCondition(() -> !held.isEmpty());
      openTheGate();
      api.finish(run);

      String events =
          api.send("GET", held.get(0).request().url().replaceFirst(".*/runs/", "runs/"), "");
      String cut = events.substring(0, events.indexOf("\n\n", events.indexOf("line 3")) + 2);
      held.get(0)
          .fulfill(new Route.FulfillOptions().setContentType("text/event-stream").setBody(cut));
      assertThat(page.locator(".log-line .message:not(.remark)"))
          .hasText(IntStream.rangeClosed(0, 6).mapToObj(n -> "line " + n).toArray(String[]::new));
      assertThat(page.locator(".page-head .status")).hasText("Succeeded");
    }
  }

  @Test
  void aLongLogOpensAtItsEndPagesBothWaysInABoundedWindowAndFilters() throws IOException {
    api.define(
        "many",
        "steps: [{id: n, type: generate, count: 5000}, {id: show, type: log, header: false}]");
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/runs/" + ran("many"));
      Locator lines = page.locator(".log-line .message:not(.remark)");
      assertThat(lines.last()).hasText("5000");
      assertThat(lines.last()).isInViewport();
      for (int click = 0; click < 9; click++) {
        String first = lines.first().textContent();
        tab.button("Earlier lines").click();
        assertThat(lines.first()).not().hasText(first);
      }
      String last = lines.last().textContent();
      tab.button("Later lines").click();
      assertThat(lines.last()).not().hasText(last);
      List<Integer> shown = lines.allTextContents().stream().map(Integer::valueOf).toList();
      Assertions.assertThat(shown)
          .isEqualTo(IntStream.range(shown.get(0), shown.get(0) + 2400).boxed().toList());

      page.getByLabel("Search the log").fill("4999");
      assertThat(lines).hasText(new String[] {"4999"});
      Assertions.assertThat(downloaded(page, tab.link("Download the log")))
          .endsWith(" info: 4999\n")
          .hasLineCount(1);
    }
  }

  @Test
  void aLongLoopPagesAndItsCalledJobsOpenUnderTheirIterations() {
    api.define(
        "child",
        """
        variables: {day: none}
        tasks:
          - {id: say, type: log, message: "on ${day}"}
          - {id: verify, type: condition, where: "${day} <> '2024-03-01'"}
        """);
    api.define(
        "parent",
        """
        tasks:
          - {id: each, type: job, use: child, loop: {type: dates, from: 2024-01-01, to: 2024-03-10, variables: {day: {}}}}
        """);
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/runs/" + ran("parent"));
      assertThat(page.locator(".filters a"))
          .hasText(new String[] {"All 70", "Succeeded 60", "Failed 1", "Skipped 9"});
      assertThat(page.locator("#inner")).containsText("each #61");
      tab.link("Next").click();
      assertThat(page.locator(".iterations td.mono").first()).hasText("2024-02-20");
      page.getByLabel("Go to No.").fill("7");
      page.keyboard().press("Enter");
      assertThat(page.locator("#inner")).containsText("each #7");
      page.locator(".node", new Page.LocatorOptions().setHasText("say")).click();
      assertThat(page.locator(".chosen h2")).containsText("each/say");
      assertThat(page.locator(".log-line .message")).hasText(new String[] {"on 2024-01-07"});
      tab.look("run-called-job");
      page.goBack();
      assertThat(page.locator(".iterations [aria-expanded]")).hasText("7");
    }
  }

  @Test
  void aQueuedRunSaysWhereItStandsAndWhy() {
    api.define("held", "tasks: [{id: hold, type: http, connection: gate, path: /}]");
    int slots = Math.max(8, Runtime.getRuntime().availableProcessors());
    List<String> runs =
        IntStream.range(0, slots + 2).mapToObj(any -> api.launch("held", "{}")).toList();
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/runs/" + runs.get(slots + 1));
      assertThat(page.locator(".notice"))
          .containsText(Pattern.compile("Number \\d+ in the queue.*run slots"));
      openTheGate();
      assertThat(page.locator(".page-head .status")).hasText("Succeeded");
    }
  }
}
