package dev.ladle.console.editor;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import dev.ladle.testing.ConsoleProcess;
import dev.ladle.testing.Editor;
import dev.ladle.testing.Tab;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The editor loses no edit, and shows what a run would do. */
@Tag("packaged")
class EditsBrowserTest {
  private static final String JOB =
      """
      variables:
        who: world # everyone
        whom: nobody
      schedule: 0 2 1 1 * # yearly
      tasks:
        - id: say
          type: log
          # politely
          message: hello ${who} # aloud
          loop: {type: list, variables: who, values: [Ann, Bo]} # twice
      """;

  private final ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();

  private static Locator saved(Tab tab) {
    return tab.page()
        .locator(".editor-bar")
        .getByText("Saved", new Locator.GetByTextOptions().setExact(true));
  }

  @Test
  void whatTheFormShowsIsInTheTextOrMarkedAsNotSaved() {
    api.define("greet", JOB);
    try (Tab tab = new Tab(api)) {
      Page page = tab.page();
      Editor editor = Editor.open(tab, "greet");
      editor.field("schedule").uncheck();
      assertThat(editor.yaml()).doesNotContain("schedule");
      assertThat(editor.turnOn("schedule").fill("variables.0.key", "whom").press("Save").yaml())
          .isEqualTo(JOB);
      assertThat(page.locator("#toast")).containsText("mend the marked field");
      assertThat(editor.field("variables.0.key")).hasAttribute("aria-invalid", "true");
      assertThat(saved(tab)).isHidden();
      editor
          .fill("variables.0.key", "who")
          .select("say")
          .fill("message", "")
          .field("loop")
          .uncheck();
      assertThat(editor.settle().turnOn("loop").fill("message", "hello ${who}").yaml())
          .isEqualTo(JOB);
      assertThat(saved(tab)).isVisible();

      tab.goOffline();
      editor.fill("message", "offline ${who}").press("Variables and schedule");
      assertThat(page.locator("#unsent")).isVisible();
      assertThat(editor.field("message")).hasValue("offline ${who}");
      assertThat(saved(tab)).isHidden();
      page.context().setOffline(false);
      assertThat(page.locator("#unsent")).isHidden();
      assertThat(editor.yaml()).contains("message: offline ${who} # aloud");
      editor.save();

      page.context().clearCookies();
      editor.fill("message", "signed out ${who}").press("Save");
      assertThat(saved(tab)).isHidden();
      tab.look("editor-unsent");
      Page other = page.waitForPopup(() -> tab.link("Sign in, in a new tab").click());
      other.locator("[name=name]").fill("admin");
      other.locator("[name=password]").fill(ConsoleProcess.PASSWORD);
      other.locator("[name=password]").press("Enter");
      other.waitForURL(url -> !url.contains("/sign-in"));
      other.close();
      editor.save();
      assertThat(api.send("GET", "definitions/greet", ""))
          .isEqualTo(JOB.replace("hello", "signed out"));
    }
  }

  @Test
  void onlyTheRevisionThatWasSeenIsLaunchedAndADeletedOneComesBack() {
    api.define("greet", JOB);
    api.define("caller", "tasks: [{id: call, type: job, use: greet}]");
    try (Tab tab = new Tab(api)) {
      Page page = tab.page();
      Editor editor = Editor.open(tab, "greet");
      api.define("greet", JOB.replace("hello", "second"));
      editor.press("Run");
      assertThat(page.locator("#conflict")).containsText("saved revision 2");
      assertThat(saved(tab)).isHidden();
      editor.press("Keep editing");
      tab.link("Changed elsewhere: load the latest").click();
      assertThat(saved(tab)).isVisible();
      editor.settle();
      tab.button("Run").click();
      assertThat(page.locator("#revision")).containsText("Revision 2");
      api.define("greet", JOB.replace("hello", "third"));
      tab.button("Run now").click();
      assertThat(page.locator("#values")).containsText("has saved revision 3");
      assertThat(api.get("runs").get("runs")).isEmpty();
      tab.look("launch-overtaken");
      tab.button("Run now").click();
      page.waitForURL("**/runs/*");

      page.onDialog(Dialog::accept);
      Editor.open(tab, "greet");
      page.locator(".editor-bar summary").click();
      tab.button("Delete").click();
      assertThat(page.locator("#callers")).hasText("caller");
      tab.button("Delete it anyway").click();
      page.waitForURL("**/definitions");
      assertThat(tab.open("/edit/greet").locator("main")).containsText("greet has been deleted");
      tab.look("revisions-deleted");
      assertThat(editor.press("Restore").yaml()).contains("third");
    }
  }

  @Test
  void guessReadsEveryFileAndLosesNothingTypedMeanwhile() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int number = 1; number <= 7; number++) {
        String csv = "code;n\n" + (number == 7 ? "00123" : number) + ";1\n";
        api.upload("in/" + number + ".csv", csv);
        zip.putNextEntry(new ZipEntry(number + ".csv"));
        zip.write(csv.getBytes(UTF_8));
      }
    }
    api.request()
        .contentType("application/octet-stream")
        .body(bytes.toByteArray())
        .put("files/all.zip")
        .then()
        .statusCode(201);
    api.define(
        "load",
        """
        variables: {folder: elsewhere}
        tasks:
          - {id: choose, type: set-variables, values: {folder: in}}
          - id: load
            type: pipeline
            loop: {type: list, variables: n, values: [1, 2, 3, 4, 5, 6, 7]}
            steps:
              - id: looped
                type: csv-input
                path: ${folder}/${n}.csv
                columns:
                  # how many
                  n: integer # whole
              - {id: zipped, type: csv-input, path: all.zip}
        """);
    try (Tab tab = new Tab(api)) {
      Page page = tab.page();
      Editor editor = Editor.open(tab, "load?at=tasks.1.steps.0");
      List<Route> held = new ArrayList<>();
      page.route("**/draft/load", held::add, new Page.RouteOptions().setTimes(1));
      tab.button("Guess").click();
      page.waitForCondition(() -> !held.isEmpty());
      editor.field("file-column").fill("origin");
      held.get(0).resume();
      assertThat(editor.yaml())
          .contains(
              "file-column: origin",
              "code: text\n          # how many\n          n: integer # whole");
      assertThat(editor.field("file-column")).hasValue("origin");
      assertThat(editor.field("columns.0.key")).hasValue("code");
      assertThat(editor.select("zipped").press("Guess").yaml())
          .contains("columns: {code: text, n: integer}");
    }
  }

  @Test
  void previewsShowWhatARunWouldSeeOrSayWhyNot() {
    api.upload("last.properties", "last=2024-06-05\n");
    api.connect("db", "{\"type\": \"sqlite\", \"path\": \"shop.db\"}");
    api.define(
        "days",
        """
        variables: {first: 2024-06-03, last: 2024-06-04, end: 2024-06-04}
        start: read
        tasks:
          - {id: pass, type: set-variables, values: {first: 2024-06-01, end: "${last}"}, on-success: each}
          - {id: read, type: set-variables, file: last.properties, on-success: pass}
          - id: each
            type: pipeline
            loop: {type: dates, from: "${first}", to: "${end}", variables: {day: {format: "%m"}}}
            on-success: ask
            steps: [{id: count, type: generate, count: "${day}"}, {id: hold, type: cache-output, cache: seen}]
          - {id: ask, type: set-variables, connection: db, sql: "select 'x' as first", on-success: use}
          - id: use
            type: pipeline
            steps:
              - {id: held, type: cache-input, cache: seen}
              - {id: orders, type: generate, count: 3}
              - {id: people, type: generate, count: 1}
              - {id: tell, type: filter, from: orders, where: "'${first}' = 'x'"}
          - {id: stray, type: log, message: never}
        """);
    try (Tab tab = new Tab(api)) {
      tab.page().onDialog(Dialog::accept);
      Editor editor = Editor.open(tab, "days?at=tasks.2&tab=data");
      assertThat(editor.data()).containsText("5 iterations");
      assertThat(editor.node("stray")).hasAttribute("title", Pattern.compile("never runs"));
      editor.select("use").press("Open its steps").select("held");
      assertThat(editor.data()).containsText("the step hold of the task each");
      assertThat(editor.data().locator("tbody tr")).hasCount(6);
      assertThat(editor.select("tell").data()).containsText("In a run, ask may set");
      editor.select("people").add("lookup", "my.lookup");
      assertThat(editor.field("id")).hasAttribute("aria-invalid", "true");
      assertThat(editor.data().locator(".lines")).hasText(Pattern.compile("^lookup needs"));
      assertThat(editor.data().locator(".column-lists .badge")).hasText("n");
      tab.look("editor-unfinished");
      Editor.create(tab, "pipeline", "looking")
          .add("generate", "orders")
          .add("generate", "people")
          .add("lookup", "find")
          .connect("orders", "find");
      assertThat(editor.field("in")).hasValue("people");
      assertThat(editor.press("Swap its inputs").field("in")).hasValue("orders");
    }
  }
}
