package dev.ladle.console.message;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.FilePayload;
import dev.ladle.console.page.Language;
import dev.ladle.testing.ConsoleProcess;
import dev.ladle.testing.Editor;
import dev.ladle.testing.Tab;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The first job, with a mistake, a bad row and a failed run. All of the user's own data is in
 * Japanese, so any English on a page is Ladle's.
 */
@Tag("packaged")
class FirstJobTranslatedBrowserTest {
  /** Two words in a row. One alone is a keyword of the YAML, or a product's name. */
  private static final Pattern ENGLISH =
      Pattern.compile("(?<![\\w-])[A-Za-z][a-z]+ (?:[a-z]{2,}|'[^']*' [a-z]{2,})(?![\\w-])");

  /** Keywords of the YAML and of SQL, which help texts quote. */
  private static final Pattern KEYWORDS = Pattern.compile("-?\\d+ (day|hour|minute|second)s?");

  private static final String TEXTS =
      """
      () => {
        const texts = [document.title];
        const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
        while (walker.nextNode()) {
          if (!walker.currentNode.parentElement.closest("script, style, textarea, #yaml")) texts.push(walker.currentNode.data);
        }
        for (const each of document.querySelectorAll("body *")) {
          if (!each.closest("#yaml, #types details:not([open])")) texts.push(each.title, each.ariaLabel, each.placeholder);
        }
        return texts.filter(Boolean).join("\\n");
      }
      """;

  private final ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();
  private final SoftAssertions pages = new SoftAssertions();
  private Language language;
  private Tab tab;
  private Page page;

  @ParameterizedTest
  @CsvSource({"ja-JP, JAPANESE, てーぶる出力, は数値ではありません", "zh-CN, CHINESE, 表输出, 不是数字"})
  void theFirstJobMeetsNoEnglish(String locale, Language spoken, String search, String noNumber) {
    language = spoken;
    try (Tab opened = new Tab(api, locale, ColorScheme.LIGHT)) {
      tab = opened;
      page = tab.page();
      read("sign-in");
      tab.open("/definitions");
      read("first-page");
      upload();
      connect();
      design(search);
      run(noNumber);
    }
    pages.assertAll();
  }

  private void upload() {
    tab.open("/files").waitForLoadState();
    page.locator("input[type=file]")
        .first()
        .setInputFiles(
            new FilePayload[] {
              sales("2024-06-01", "京都,230.10\n大阪,512.00\n奈良,88.40"),
              sales("2024-06-02", "京都,<b>不明</b>\n大阪,1.50\n奈良,2.50")
            });
    assertThat(page.locator("#listing tbody tr")).hasCount(2);
    read("files");
  }

  private static FilePayload sales(String day, String rows) {
    return new FilePayload(day + ".csv", "text/csv", ("店,金額\n" + rows + "\n").getBytes(UTF_8));
  }

  private void connect() {
    tab.open("/connections/new");
    read("kinds");
    page.locator("a[href='?type=sqlite']").click();
    page.locator("#name").fill("倉庫・本番");
    page.locator("#f-path").fill("../店.db");
    button("connection_test").click();
    assertThat(page.locator("#connection")).containsText("'../店.db'");
    read("connection-refused");
    page.locator("#f-path").fill("店.db");
    button("common_save").click();
    page.waitForURL("**/connections/open/**");
    read("connection");
  }

  private void design(String search) {
    tab.open("/new?kind=job");
    page.locator("#name").fill("売上・日次");
    page.locator("#name").press("Enter");
    Editor editor = new Editor(tab).settle();
    add(editor, "pipeline", "取込・売上");
    read("first-click");
    editor.turnOn("loop").fill("loop.to", "２０２４年６月３日").fill("loop.from", "2024年6月31日");
    assertThat(page.locator("[id='n-loop.from'] .error")).containsText("2024");
    read("mistake");
    editor.fill("loop.from", "2024年6月1日").choose("loop.on-error", "skip");
    assertThat(editor.data()).containsText(language.text("common_iterations", 3));

    editor.press(language.text("editor_open_steps"));
    add(editor, "csv-input", "読込・元").fill("path", "${dya}.csv");
    assertThat(page.locator("#n-path .error")).containsText("'dya'");
    read("misspelt");
    editor.fill("path", "2024-06-01.csv").press(language.text("editor_guess"));
    assertThat(editor.field("columns.1.value.type")).hasValue(Pattern.compile("decimal"));
    editor.fill("path", "${day}.csv");
    page.locator("#palette input").fill(search);
    page.locator("#palette input").press("Enter");
    assertThat(editor.settle().field("table")).isVisible();
    editor.choose("connection", "倉庫・本番").fill("table", "売上");
    assertThat(editor.field("mode").locator("option[value=append]")).hasText("追加 (append)");
    read("steps");
  }

  private Editor add(Editor editor, String type, String id) {
    Locator offer = page.locator("#palette [data-type=" + type + "]");
    assertThat(offer).containsText(Pattern.compile("[\\u3040-\\u9fff]"));
    offer.click();
    editor.settle().field("id").fill(id);
    editor.field("id").press("Enter");
    return editor.settle();
  }

  private void run(String noNumber) {
    button("editor_save_and_run").click();
    assertThat(page.locator("#loops")).containsText(language.text("common_iterations", 3));
    read("launch");
    button("launch_confirm").click();
    assertThat(page.locator(".page-head .status")).hasText(language.text("common_status_failed"));
    assertThat(page.locator(".log-line.failed").last()).containsText(noNumber);
    read("run");
    tab.link(language.text("run_show_failure")).click();
    Locator failed = page.locator(".iterations tbody tr:has(.status.failed)");
    assertThat(failed).hasCount(2);
    assertThat(failed.first()).containsText("'金額'");
    assertThat(failed.first()).containsText("'<b>不明</b>' " + noNumber);
    read("failures");

    String run = page.url().replaceFirst(".*/runs/([^/?]+).*", "$1");
    tab.open("/runs/" + run + "?text=" + noNumber);
    assertThat(page.locator(".log-line").first()).containsText(noNumber);
    page.locator("#side .tabs a").nth(1).click();
    assertThat(page.locator("p.bad").first()).containsText(noNumber);
    read("bad-rows");
    for (String path :
        List.of("/runs/" + run + "/retry", "/runs", "/runs?definition=売上・日次", "/definitions")) {
      tab.open(path);
      read(path.replace(run, "").replaceAll("\\W", ""));
    }
    pages.assertThat(api.get("/runs/" + run).toString()).contains("is not a number");
  }

  private Locator button(String key) {
    return tab.button(language.text(key));
  }

  private void read(String name) {
    assertThat(page.locator("#data[aria-busy=true]")).hasCount(0);
    String texts = KEYWORDS.matcher((String) page.evaluate(TEXTS)).replaceAll("");
    page.screenshot(
        new Page.ScreenshotOptions()
            .setPath(Path.of("target/screenshots", language.tag() + "-" + name + ".png")));
    pages
        .assertThat(texts.lines().filter(ENGLISH.asPredicate()).distinct().toList())
        .as("English on the page %s", name)
        .isEmpty();
  }
}
