package dev.ladle.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.ladle.testing.ConsoleProcess;
import dev.ladle.testing.Editor;
import dev.ladle.testing.Tab;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("packaged")
class DateLoopBrowserTest {
  private final ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();

  @Test
  void aDateLoopIsDefinedByFormWatchedLiveAndFoundInTheHistory() {
    try (Tab tab = new Tab(api)) {
      Page page = tab.page();
      Editor editor = Editor.create(tab, "job", "daily");
      editor.fill("variables.0.key", "region").fill("variables.0.value.default", "jp");
      editor.add("log", "say").fill("message", "${region} on ${day}").turnOn("loop");
      editor
          .fill("loop.from", "2024-02-28")
          .fill("loop.to", "2024-03-01")
          .fill("loop.variables.0.value.format", "%d/%m");
      assertThat(editor.data().locator("tbody td"))
          .hasText(new String[] {"28/02", "29/02", "01/03"});
      // The run cannot end until the test puts this file there.
      editor
          .add("file", "gate")
          .choose("action", "wait")
          .fill("path", "go")
          .fill("every", "100 milliseconds");

      tab.button("Save and run").click();
      page.getByLabel("region").fill("us");
      page.getByLabel("Base time").fill("2024-05-01T09:00");
      page.waitForURL(Pattern.compile("region=us.*at=2024"));
      tab.link("Iteration 2").click();
      assertThat(page.locator(".opened")).containsText("us on 29/02");
      tab.button("Run now").click();

      Locator status = page.locator(".page-head .status");
      assertThat(page.locator("[role=log]")).containsText("us on 01/03");
      assertThat(status).hasText("Running");
      api.upload("go", "");
      assertThat(status).hasText("Succeeded");

      tab.link("History").first().click();
      tab.link("daily").click();
      assertThat(page.locator("[role=log]")).containsText("us on 28/02");
    }
  }

  @Test
  void theExampleJobRunsFromAnEmptyWorkspace() {
    try (Tab tab = new Tab(api)) {
      tab.open("/definitions");
      tab.button("Add the example job").click();
      new Editor(tab).settle();
      tab.look("example");
      tab.button("Run").click();
      tab.button("Run now").click();
      assertThat(tab.page().locator(".page-head .status")).hasText("Succeeded");
    }
  }

  @Test
  void aWrongValueAtLaunchIsExplainedBesideItsFieldAndKept() {
    api.define(
        "top",
        """
        variables: {count: {type: integer, required: true}, key: {required: true, secret: true}}
        tasks: {id: say, type: log, message: "${count} ${key}"}
        """);
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/launch/top");
      page.getByLabel("count").fill("ten");
      tab.button("Run now").click();
      assertThat(page.locator(".error"))
          .hasText(
              new String[] {
                "the variable 'count' must be an integer, not 'ten'", "This is required."
              });
      assertThat(page.getByLabel("count")).hasValue("ten");
    }
  }
}
