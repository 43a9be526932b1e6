package dev.ladle.console.sources;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FilePayload;
import dev.ladle.testing.ConsoleProcess;
import dev.ladle.testing.Tab;
import dev.ladle.testing.WebServer;
import java.io.IOException;
import java.nio.charset.Charset;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("packaged")
class SourcesBrowserTest {
  private final ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();

  private static FilePayload file(String name, String content, Charset encoding) {
    return new FilePayload(name, "text/plain", content.getBytes(encoding));
  }

  @Test
  void filesAreUploadedTogetherPreviewedAsTextDownloadedAndDeleted() throws IOException {
    String markup = "<script>throw new Error('ran')</script>";
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/files");
      tab.button("New folder").click();
      page.locator("#name").fill("売上 #1");
      tab.button("Create").click();
      assertThat(page.locator("h1")).hasText("売上 #1");
      page.locator("#upload")
          .setInputFiles(
              new FilePayload[] {
                file("a+b 100%.csv", "名前;金額\n髙橋;007\n", Charset.forName("windows-31j")),
                file("page.html", markup, UTF_8),
                file(".hidden", "x", UTF_8)
              });
      assertThat(page.locator("#listing tbody th"))
          .hasText(new String[] {"a+b 100%.csv", "page.html"});
      assertThat(page.locator("#not-uploaded"))
          .containsText(".hidden: A name that starts with a dot");
      tab.look("files");

      page.onceDialog(Dialog::dismiss);
      page.locator("#upload")
          .setInputFiles(
              new FilePayload[] {file("page.html", "other", UTF_8), file("z.csv", "", UTF_8)});
      assertThat(page.locator("#listing tbody th")).hasCount(3);
      tab.link("page.html").click();
      assertThat(page.locator(".file-text")).hasText(markup);
      Assertions.assertThat(page.waitForDownload(tab.link("Download")::click).path())
          .hasContent(markup);
      page.onceDialog(Dialog::accept);
      tab.button("Delete").click();
      assertThat(page.locator("#listing tbody th")).hasText(new String[] {"a+b 100%.csv", "z.csv"});

      tab.link("a+b 100%.csv").click();
      assertThat(page.locator("#preview .notice")).containsText("is not UTF-8");
      page.getByLabel("Encoding").selectOption("Shift_JIS");
      assertThat(page.locator(".data tbody td")).hasText(new String[] {"1", "髙橋", "007"});
      tab.look("file-preview");

      tab.open("/files");
      page.onceDialog(Dialog::accept);
      tab.button("Delete 売上 #1").click();
      assertThat(page.locator("main > .notice")).containsText("is not empty");
    }
  }

  @Test
  void aSecretSurvivesARefusalAndATestButNeverComesBack() {
    try (WebServer web = new WebServer();
        Tab tab = new Tab(api)) {
      web.answer(call -> WebServer.Reply.json("{}"));
      Page page = tab.open("/connections");
      tab.link("New connection").click();
      tab.look("connection-types");
      page.locator("a[href='?type=http']").click();
      page.locator("#name").fill("ads");
      page.locator("#f-token").fill("token-of-ads");
      page.locator("[id='f-headers.0.key']").fill("X-Key");
      page.locator("[id='f-headers.0.value']").fill("key-of-ads");
      assertThat(page.locator("[id='f-headers.1.key']")).isVisible();
      tab.button("Save").click();
      assertThat(page.locator("#n-url .error")).hasText("This is required.");
      page.locator("#f-url").fill(web.url());
      page.locator("#f-test-path").fill("/me");
      tab.button("Test").click();
      assertThat(page.locator(".outcome")).containsText("It works");
      tab.look("connection");
      tab.button("Save").click();
      assertThat(page.locator(".outcome")).hasText("Saved.");
      Assertions.assertThat(page.content()).doesNotContain("-of-ads");

      tab.button("Test").click();
      assertThat(page.locator(".outcome")).containsText("It works");
      Assertions.assertThat(web.calls())
          .hasSize(2)
          .allMatch(
              call ->
                  "Bearer token-of-ads".equals(call.header("Authorization"))
                      && "key-of-ads".equals(call.header("X-Key")));

      tab.open("/connections/new?type=sqlite");
      page.locator("#name").fill("ads");
      page.locator("#f-path").fill("other.db");
      page.keyboard().press("Enter");
      assertThat(page.locator("#name-notes .error"))
          .hasText("There is a connection of this name already.");
      Assertions.assertThat(api.get("connections/ads").get("type").asText()).isEqualTo("http");
    }
  }

  @Test
  void aDatabaseShowsWhoUsesItAndItsTablesFirstRows() {
    api.connect("shop", "{\"type\": \"sqlite\", \"path\": \"shop.db\"}");
    api.define("mentions", "tasks: [{id: say, type: log, message: shop}]");
    api.define(
        "fill",
        """
        steps:
          - {id: n, type: generate, count: 500}
          - {id: name, type: compute, columns: {name: "if(n = 1, null, '<b>' || n)"}}
          - {id: write, type: table-output, connection: shop, table: order lines}
        """);
    api.finish(api.launch("fill", "{}"));
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/connections");
      tab.look("connections");
      tab.link("shop").click();
      assertThat(page.locator(".connection a.entry-name")).hasText("fill");
      tab.link("Tables").click();
      tab.link("order lines").click();
      assertThat(page.locator(".data tbody tr")).hasCount(100);
      assertThat(page.locator(".data tbody td:last-child"))
          .containsText(new String[] {"NULL", "<b>2"});
      tab.look("connection-tables");
    }
  }
}
