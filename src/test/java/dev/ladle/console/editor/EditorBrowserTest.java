package dev.ladle.console.editor;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.ladle.testing.ConsoleProcess;
import dev.ladle.testing.Editor;
import dev.ladle.testing.Tab;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("packaged")
class EditorBrowserTest {
  private static final String GREETING =
      """
      # Says hello
      variables: {who: world} # everyone
      tasks:
        - {id: say, type: log, message: "hello ${who}"} # politely
      """;

  private final ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();

  @Test
  void aPipelineIsDrawnPreviewedAndRun() {
    try (Tab tab = new Tab(api)) {
      Editor editor = Editor.create(tab, "pipeline", "squares");
      editor.add("generate", "numbers").fill("count", "5");
      editor
          .add("compute", "square")
          .fill("columns.0.key", "square")
          .fill("columns.0.value", "n * n");
      assertThat(editor.data().locator("tbody tr").last()).hasText(Pattern.compile("5\\s*25"));
      editor.add("filter", "big").fill("where", "square > 9");
      editor.add("csv-output", "kept").fill("path", "big.csv");

      tab.page().getByLabel("Find and add").fill("csv-o");
      tab.page()
          .locator("[data-type=csv-output]")
          .dragTo(
              tab.page().locator("#canvas"),
              new Locator.DragToOptions().setTargetPosition(520, 280));
      editor.settle().fill("path", "small.csv").connect("big", "csv_output");
      editor
          .changeHop("kept", "csv_output", "Remove the hop")
          .changeHop("big", "csv_output", "Rejected");
      assertThat(editor.yaml())
          .contains("from: big.rejected")
          .containsPattern("at: \\[-?\\d+, -?\\d+]");
      editor.select("square");
      assertThat(editor.data()).containsText("2 columns");
      tab.look("editor-pipeline");
      editor.save();
    }
    assertThat(api.finish(api.launch("squares", "{}")).get("status").asText())
        .isEqualTo("succeeded");
    assertThat(api.send("GET", "files/big.csv", "")).isEqualTo("n,square\n4,16\n5,25\n");
    assertThat(api.send("GET", "files/small.csv", "")).isEqualTo("n,square\n1,1\n2,4\n3,9\n");
  }

  @Test
  void aBranchingJobIsDrawnByPointerAndKeyboard() {
    try (Tab tab = new Tab(api, "en-GB", ColorScheme.DARK)) {
      Page page = tab.page();
      Editor editor = Editor.create(tab, "job", "branches");
      editor.add("file-exists", "arrived").fill("path", "in.csv");
      editor.add("log", "load").fill("message", "loading");
      editor.add("log", "tidy").fill("message", "tidying");
      editor.select("arrived").add("log", "remind").fill("message", "no file");
      editor.select("load").add("log", "alert");
      assertThat(editor.node("alert")).hasAttribute("title", Pattern.compile("needs 'message'"));
      editor.fill("message", "the load failed").changeHop("load", "alert", "On failure");

      editor.node("remind").press("c");
      editor.node("tidy").press("Enter");
      editor.settle().changeHop("remind", "tidy", "Always");
      String drawn = editor.yaml();
      editor.node("tidy").press("Delete");
      assertThat(editor.yaml()).doesNotContain("tidy");
      assertThat(editor.press("Undo").yaml())
          .isEqualTo(drawn)
          .contains("on-false: remind", "on-failure: alert", "always: tidy");
      assertThat(page.locator("#problem-count")).hasText("0");
      tab.look("editor-job-dark");
      editor.save();
    }
    assertThat(api.finish(api.launch("branches", "{}")).get("tasks"))
        .extracting(task -> task.get("id").asText() + " " + task.get("status").asText())
        .containsExactly(
            "arrived succeeded",
            "remind succeeded",
            "tidy succeeded",
            "load skipped",
            "alert skipped");
  }

  @Test
  void formAndYamlStayInStepAndNobodyIsOverwrittenUnawares() {
    api.define("greet", GREETING);
    try (Tab tab = new Tab(api)) {
      Page page = tab.page();
      Editor editor = Editor.open(tab, "greet?at=tasks.0");
      editor
          .fill("message", "<img src=x onerror=alert(1)> ")
          .field("message")
          .pressSequentially("${w");
      editor.field("message").press("Enter");
      String edited = GREETING.replace("hello ${", "<img src=x onerror=alert(1)> ${");
      assertThat(editor.yaml()).isEqualTo(edited);

      page.locator("#yaml .ace_content").click();
      page.keyboard().press("Control+End");
      page.keyboard().insertText("  - {id: <b>x, type: lgo}\n");
      assertThat(editor.node("<b>x")).hasAttribute("title", Pattern.compile("did you mean 'log'"));
      editor.press("Save");
      assertThat(page.locator("#problem-list")).isVisible();
      assertThat(editor.press("Undo").yaml()).isEqualTo(edited);

      List<String> warnings = new ArrayList<>();
      page.onDialog(
          dialog -> {
            warnings.add(dialog.type());
            dialog.dismiss();
          });
      tab.link("Files").click(new Locator.ClickOptions().setDelay(1));
      page.waitForCondition(() -> warnings.contains("beforeunload"));

      api.define("greet", GREETING.replace("world", "Tokyo"));
      editor.press("Save");
      assertThat(page.locator("#conflict")).containsText("admin saved revision 2");
      tab.look("editor-conflict");
      editor.press("Save mine over it");
      assertThat(page.locator("#toast")).hasText("Saved as revision 3.");
      assertThat(api.send("GET", "definitions/greet", "")).isEqualTo(edited);

      tab.open("/revisions/greet?number=2");
      assertThat(page.locator(".diff .succeeded").first()).containsText("Tokyo");
      tab.look("revisions");
      editor.press("Restore");
      assertThat(editor.yaml()).isEqualTo(GREETING.replace("world", "Tokyo"));
    }
  }

  @Test
  void aListIsPastedAndAQueryRunsOnlyOnPreview() {
    api.connect("db", "{\"type\": \"sqlite\", \"path\": \"shop.db\"}");
    api.define("greet", GREETING);
    try (Tab tab = new Tab(api)) {
      Editor editor =
          Editor.open(tab, "greet?at=tasks.0").turnOn("loop").choose("loop.type", "list");
      editor
          .fill("loop.variables.0.value", "who")
          .fill("loop.variables.1.value", "n")
          .fill("loop.values", "Ann\t1\nBo\t2\n");
      assertThat(editor.data()).containsText("2 iterations");
      tab.link("Iteration 2").click();
      assertThat(editor.data().locator(".opened")).containsText("hello Bo");

      editor.choose("loop.type", "query").choose("loop.connection", "db");
      editor
          .fill("loop.sql", "select 'Cy' as name, 3 as age")
          .fill("loop.variables.0.key", "who")
          .fill("loop.variables.0.value", "name");
      assertThat(editor.data()).containsText("runs only when you say");
      editor.press("Preview");
      assertThat(editor.data().locator("table"))
          .hasText(Pattern.compile("No\\.\\s*who\\s*1\\s*Cy\\s*$"));
    }
  }

  @Test
  void theEditorSpeaksTheBrowsersLanguage() {
    api.define("greet", GREETING + "schedule: 0 2 * * *\n");
    Map.of("ja-JP", List.of("今日の値: world", "タイムゾーン"), "zh-CN", List.of("今天的值：world", "时区"))
        .forEach(
            (locale, texts) -> {
              try (Tab tab = new Tab(api, locale, ColorScheme.LIGHT)) {
                Editor.open(tab, "greet");
                texts.forEach(text -> assertThat(tab.page().locator("#form")).containsText(text));
                assertThat(tab.page().locator("[id='n-schedule.cron']"))
                    .containsText(Pattern.compile("(02:00[^:]*){5}"));
                tab.look("editor-" + locale);
              }
            });
  }
}
