package dev.ladle.console.kettle;

import static dev.ladle.kettle.KettleCase.chain;
import static dev.ladle.kettle.KettleCase.step;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.FilePayload;
import dev.ladle.kettle.KettleCase;
import dev.ladle.testing.ConsoleProcess;
import dev.ladle.testing.Tab;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("packaged")
class KettleImportBrowserTest {
  private static byte[] zip(Map<String, String> files) throws IOException {
    java.io.ByteArrayOutputStream bytes = new java.io.ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue().getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  private static void upload(Tab tab, String name, byte[] content, String expected) {
    Page page = tab.open("/import/kettle");
    page.setInputFiles("#upload", new FilePayload(name, "application/octet-stream", content));
    tab.button("Import").click();
    PlaywrightAssertions.assertThat(page.locator("main")).containsText(expected);
  }

  @Test
  void aZippedProjectBecomesDefinitionsConnectionsAndFilesThatRun() throws IOException {
    String load =
        KettleCase.xml(
            "transformation(connection(name=Shop type=SQLITE database=shop.db)"
                + chain(
                    step(
                        "read",
                        "CsvInput",
                        "filename=${Internal.Entry.Current.Directory}/in.csv separator=,"
                            + " fields(field(name=n type=Integer))"),
                    step("write", "TableOutput", "connection=Shop table=numbers"))
                + ")");
    String blocked =
        KettleCase.xml("transformation(" + step("history", "DimensionLookup", "") + ")");
    var api = ConsoleProcess.shared().newWorkspace();
    try (Tab tab = new Tab(api)) {
      upload(
          tab,
          "project.zip",
          zip(
              Map.of(
                  "etl/load.ktr",
                  load,
                  "etl/in.csv",
                  "1\n2\n",
                  "etl/history.ktr",
                  blocked,
                  "etl/kettle.properties",
                  "A=1")),
          "1 of 2 files are ready.");
      tab.look("kettle-import");
      assertThat(api.finish(api.launch("etl/load", "{}")).get("status").asText())
          .isEqualTo("succeeded");
      assertThat(api.request().get("files/kettle-drafts/etl/history.yaml").asString())
          .contains("unsupported DimensionLookup");
      assertThat(api.request().get("files/etl/kettle.properties").statusCode()).isEqualTo(404);
      upload(tab, "one & only.ktr", load.getBytes(UTF_8), "1 of 1 files are ready.");
      upload(tab, "outside.zip", zip(Map.of("../load.ktr", load)), "leaves the workspace's files");
      upload(
          tab,
          "many.zip",
          zip(
              IntStream.range(0, 10_001)
                  .boxed()
                  .collect(Collectors.toMap(count -> count + ".ktr", count -> ""))),
          "past the limit");
    }
  }
}
