package dev.ladle.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FilePayload;
import dev.ladle.testing.ConsoleProcess;
import dev.ladle.testing.Editor;
import dev.ladle.testing.Tab;
import java.time.LocalDate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A newcomer's first ten minutes, by clicks and typing, with a screenshot of each screen. */
@Tag("packaged")
class TenMinuteBrowserTest {
  private static final String BAD_DAY = "2024-06-17";

  private final ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();

  private static FilePayload sales(String day, String amount) {
    String csv =
        "day;shop;orders;amount\n%1$s;Kyoto;14;%2$s\n%1$s;Osaka;31;512.00\n%1$s;Nara;6;88.40\n"
            .formatted(day, amount);
    return new FilePayload(day + ".csv", "text/csv", csv.getBytes(UTF_8));
  }

  @Test
  void aMonthOfFilesIsLoadedAndItsOneBadDayIsFoundAndRunAgain() {
    try (Tab tab = new Tab(api)) {
      Page page = tab.page();
      tab.look("01-sign-in");
      tab.open("/definitions");
      tab.look("02-first-page");
      upload(tab);
      connect(tab);
      design(tab);

      tab.button("Save and run").click();
      assertThat(page.locator("#loops")).containsText("30 iterations");
      tab.link("Iteration 3").click();
      assertThat(page.locator(".opened")).containsText("2024-06-03.csv");
      tab.look("07-launch");
      tab.button("Run now").click();

      Locator status = page.locator(".page-head .status");
      assertThat(status).hasText("Failed");
      tab.link("Show what failed").click();
      Locator failed = page.locator(".iterations tbody tr:has(.status.failed)");
      assertThat(failed).containsText(BAD_DAY);
      assertThat(failed).containsText("n/a");
      tab.look("08-run-failed");

      tab.link("Files").click();
      page.onDialog(dialog -> dialog.accept());
      page.waitForResponse(
          response -> response.ok() && response.request().method().matches("PUT|POST"),
          () -> page.getByLabel("Upload").first().setInputFiles(sales(BAD_DAY, "230.10")));
      tab.link("History").click();
      page.locator("table.runs a").first().click();
      tab.link("Retry what failed").click();
      assertThat(page.locator(".iterations tbody tr")).hasCount(1);
      assertThat(page.locator(".iterations tbody tr")).containsText(BAD_DAY);
      tab.look("09-retry");
      tab.button("Retry").click();
      assertThat(status).hasText("Succeeded");
      // The job's check has counted the rows: each day was loaded, and only once.
      assertThat(page.locator(".node.succeeded[title^='enough,']")).isVisible();
      tab.look("10-run-succeeded");

      tab.link("Jobs and pipelines").click();
      assertThat(page.locator(".bar")).hasCount(2);
      tab.look("11-list");
      tab.link("History of load-sales").click();
      tab.look("12-history");
      tab.link("Calendar").click();
      tab.look("13-calendar");
    }
  }

  private static void upload(Tab tab) {
    tab.link("Upload files").click();
    FilePayload[] month =
        LocalDate.parse("2024-06-01")
            .datesUntil(LocalDate.parse("2024-07-01"))
            .map(LocalDate::toString)
            .map(day -> sales(day, day.equals(BAD_DAY) ? "n/a" : "230.10"))
            .toArray(FilePayload[]::new);
    tab.page().waitForLoadState();
    tab.page().getByLabel("Upload").first().setInputFiles(month);
    assertThat(tab.page().locator("#listing tbody tr")).hasCount(30);
    tab.look("03-files");
  }

  private static void connect(Tab tab) {
    Page page = tab.page();
    tab.link("Connections").click();
    tab.link("New connection").first().click();
    page.getByText("sqlite", new Page.GetByTextOptions().setExact(true)).click();
    page.getByLabel("Name").fill("warehouse");
    page.getByLabel("Path").fill("shop.db");
    tab.button("Test").click();
    assertThat(page.locator(".outcome .failed")).containsText("For a new database, save");
    tab.look("04-connection");
    tab.button("Save").click();
    page.waitForURL("**/connections/open/**");
  }

  private static void design(Tab tab) {
    tab.link("Jobs and pipelines").click();
    Editor editor = Editor.create(tab, "job", "load-sales");
    editor.add("pipeline", "load").turnOn("loop").choose("loop.on-error", "skip");
    editor.fill("loop.to", "2024-06-30").fill("loop.from", "2024-06-01");
    assertThat(editor.data()).containsText("30 iterations");

    editor.press("Open its steps").add("csv-input", "read").field("path").pressSequentially("${d");
    editor.field("path").press("Enter");
    editor.field("path").pressSequentially(".csv");
    editor.press("Guess");
    assertThat(editor.field("delimiter")).hasValue(";");
    // Guess has read every day's file, and so has met the one "n/a".
    assertThat(editor.field("columns.3.value.type")).hasValue("text");
    editor.fill("columns.3.value.type", "decimal(10,2)");
    editor
        .add("compute", "average")
        .fill("columns.0.key", "per_order")
        .fill("columns.0.value", "round(amount / orders, 2)");
    editor.add("table-output", "write").choose("connection", "warehouse").fill("table", "sales");
    editor.select("average");
    assertThat(editor.data()).containsText("16.44");
    tab.look("05-steps");

    editor
        .press("Back to the job")
        .select("load")
        .add("data-check", "enough")
        .choose("connection", "warehouse");
    editor.fill("sql", "select count(*) from sales").fill("expect", "= 90").select("load");
    assertThat(editor.data()).containsText("30 iterations");
    tab.link("Iteration 2").click();
    assertThat(editor.data()).containsText("2024-06-02.csv");
    tab.look("06-loop");
  }
}
