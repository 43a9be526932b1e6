package dev.ladle.console.sources;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FilePayload;
import dev.ladle.testing.ConsoleProcess;
import dev.ladle.testing.PostgresServer;
import dev.ladle.testing.Tab;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.WebServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.Charset;
import java.util.zip.ZipInputStream;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.ss.usermodel.Sheet;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
      assertThat(page.getByLabel("Encoding")).hasValue("Shift_JIS");
      page.getByLabel("Encoding").selectOption("UTF-8");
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

  @Test
  void everySheetIsShownAnyNameIsHandledAndASignedOutUploadSaysSo() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (HSSFWorkbook book = new HSSFWorkbook()) {
      book.createSheet("cover");
      Sheet sheet = book.createSheet("4月 & co");
      sheet.createRow(0).createCell(0).setCellValue("town");
      sheet.createRow(1).createCell(0).setCellValue("Aberystwyth");
      book.write(bytes);
    }
    api.request()
        .contentType("application/octet-stream")
        .body(bytes.toByteArray())
        .put("files/towns.xls");
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/files/view?path=towns.xls");
      page.getByLabel("Sheet").selectOption("4月 & co");
      assertThat(page.locator(".data tbody td")).hasText(new String[] {"1", "Aberystwyth"});
      tab.look("file-sheets");

      tab.open("/files");
      page.locator("#upload").setInputFiles(file("in\\a.csv", "n\n7\n", UTF_8));
      tab.link("in\\a.csv").click();
      Assertions.assertThat(page.waitForDownload(tab.link("Download")::click).path())
          .hasContent("n\n7\n");
      Assertions.assertThat(exported(page, "?files=true")).contains("n\n7\n");
      page.onceDialog(Dialog::accept);
      tab.button("Delete").click();
      assertThat(page.locator("#listing tbody th")).hasText("towns.xls");

      page.context()
          .clearCookies(new BrowserContext.ClearCookiesOptions().setName("ladle-session"));
      page.locator("#upload").setInputFiles(file("b.csv", "n\n", UTF_8));
      assertThat(page.locator("#not-uploaded")).containsText("You have been signed out");
    }
  }

  /** The contents of all of an export's files, run together. */
  private String exported(Page page, String query) throws IOException {
    StringBuilder all = new StringBuilder();
    byte[] archive = page.request().get(api.page("/export" + query)).body();
    try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(archive))) {
      while (zip.getNextEntry() != null) {
        all.append(new String(zip.readAllBytes(), UTF_8));
      }
    }
    return all.toString();
  }

  @Test
  void aChangedConnectionKeepsItsSecretsOrAsksForThem() throws IOException {
    try (WebServer web = new WebServer();
        Tab tab = new Tab(api)) {
      web.answer(call -> WebServer.Reply.json("{}"));
      api.connect(
          "ads",
          """
          {"type": "http", "url": "%s/v1?appid=url-of-ads", "token": "token-of-ads", "headers": {"X-Key": "key-of-ads"}}
          """
              .formatted(web.url()));
      Page page = tab.open("/connections");
      Assertions.assertThat(page.content() + api.get("connections")).doesNotContain("-of-ads");
      Assertions.assertThat(exported(page, "")).contains("?appid=${env:ADS_URL_APPID}");

      tab.link("ads").click();
      page.locator("#f-url").fill(web.url() + "/v2?appid=********");
      page.locator("[id='f-headers.0.key']").fill("");
      tab.button("Save").click();
      assertThat(page.locator(".entry .error:visible")).containsText("Give this row a name");
      assertThat(page.getByText("Saved.")).hasCount(0);
      page.locator("[id='f-headers.0.key']").fill("X-Api-Key");
      tab.button("Save").click();
      assertThat(page.locator(".entry .error:visible")).containsText("Type this secret again");
      tab.look("connection-asks");
      page.locator("[id='f-headers.0.value']").fill("other-of-ads");
      tab.button("Save").click();
      assertThat(page.locator(".outcome")).hasText("Saved.");
      api.send("POST", "connections/ads/test", "");
      Assertions.assertThat(web.targets()).containsExactly("/v2?appid=url-of-ads");
      Assertions.assertThat(web.calls().get(0).header("Authorization"))
          .isEqualTo("Bearer token-of-ads");
      Assertions.assertThat(web.calls().get(0).header("X-Api-Key")).isEqualTo("other-of-ads");

      page.locator(".entry [data-row=remove]").first().click();
      page.evaluate("document.querySelector('.outcome').replaceChildren()");
      tab.button("Save").click();
      assertThat(page.locator(".outcome")).hasText("Saved.");
      Assertions.assertThat(api.get("connections/ads").toString()).doesNotContain("X-Api-Key");

      api.connect(
          "db",
          "{\"type\":\"mariadb\",\"host\":\"localhost\",\"database\":\"a\",\"user\":\"a\",\"password\":\"p\"}");
      tab.open("/connections/open/db");
      page.locator("#f-tls").selectOption("encrypt");
      tab.button("Save").click();
      assertThat(page.locator("#n-password .error")).containsText("Type this secret again");
      Assertions.assertThat(api.get("connections/db").has("password")).isTrue();

      tab.open("/connections/new?type=sqlite");
      page.locator("#name").fill("typo");
      page.locator("#f-path").fill("shpo.db");
      tab.button("Test").click();
      assertThat(page.locator(".outcome .failed")).containsText("there is no file shpo.db");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'type':'http','url':'http://127.0.0.1:%d'",
        "'type':'http','url':'http://127.0.0.1:%1$d','oauth2':{'token-url':'http://127.0.0.1:%1$d','client-id':'a','client-secret':'hush'}",
        "'type':'mariadb','host':'127.0.0.1','port':%d,'database':'a','user':'a'",
        "'type':'postgresql','host':'127.0.0.1','port':%d,'database':'a','user':'a'",
        "'type':'smtp','host':'127.0.0.1','port':%d,'from':'a@example.com'"
      })
  void aTestGivesUpAtTheConnectionsTimeout(String settings) throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      api.connect(
          "slow",
          ("{'timeout':'1 second'," + settings.formatted(silent.getLocalPort()) + "}")
              .replace('\'', '"'));
      var answer = api.request().post("connections/slow/test");

      Assertions.assertThat(answer.asString())
          .containsPattern("within (1 second|the connection's timeout)");
    }
  }

  @Test
  void aCellThatNoTypeHoldsHidesNeitherItsRowNorTheTable() {
    TestDatabase database = PostgresServer.shared().newDatabase();
    api.connect("shop", database.yaml());
    api.define(
        "fill",
        """
        tasks:
          - id: fill
            type: sql
            connection: shop
            sql: create table t (n integer, price numeric(5, 1)); insert into t values (1, 1.5), (2, 'NaN'), (3, 3.5)
        """);
    api.finish(api.launch("fill", "{}"));
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/connections/tables/shop?table=t");
      assertThat(page.locator(".data tbody td:last-child"))
          .hasText(new String[] {"1.5", "NaN", "3.5"});
      assertThat(page.locator(".notice")).containsText("row 2");
      tab.look("connection-odd-cell");
    }
  }
}
