package dev.ladle.console.access;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Page;
import dev.ladle.testing.ConsoleProcess;
import dev.ladle.testing.Tab;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("packaged")
class SettingsBrowserTest {
  @Test
  void anAdminMakesATokenAndInvitesAMemberWhoThenChoosesAPassword() {
    ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/settings");
      page.getByLabel("Days to keep history").fill("0");
      tab.button("Save").click();
      assertThat(page.locator("#days-notes")).containsText("from 1 to 36,500");
      tab.look("settings");

      page.getByText("API tokens").click();
      page.getByLabel("What it is for").fill("<b>nightly</b>");
      tab.button("Create token").click();
      assertThat(page.locator("tbody th")).hasText("<b>nightly</b>");
      new ConsoleProcess.Api(api.console(), api.workspace(), page.locator("#secret").innerText())
          .get("runs");
      tab.look("settings-tokens");
      page.reload();
      assertThat(page.locator("tbody th")).hasCount(1);
      assertThat(page.locator("#secret")).hasCount(0);

      tab.open("/settings/members");
      page.getByLabel("Name or mail address").fill("ann-" + api.workspace());
      tab.button("Add").click();
      String lost = page.locator("#link").innerText();
      page.locator("tbody select").selectOption("editor");
      tab.button("Save").click();
      assertThat(page.locator("#link")).hasCount(0);
      page.getByLabel("Name or mail address").fill("Ann-" + api.workspace());
      tab.button("Add").click();
      assertThat(page.locator("#name-notes"))
          .containsText("a member already, with the role Editor");
      assertThat(page.locator("tbody select")).hasValue("editor");
      tab.button("New set-up link").click();
      assertThat(page.locator("#link")).not().hasText(lost);
      String link = page.locator("#link").innerText();
      tab.look("settings-members");
      tab.open("/settings/installation");
      tab.look("settings-installation");

      page.navigate(link);
      page.locator("#password").fill("a long enough password");
      page.locator("#again").fill("a long enough passwort");
      tab.button("Save and sign in").click();
      assertThat(page.locator("#again-notes")).containsText("differ");
      tab.look("set-up");
      page.locator("#password").fill("a long enough password");
      page.locator("#again").fill("a long enough password");
      tab.button("Save and sign in").click();
      assertThat(page).hasURL(api.page("/definitions"));
    }
  }
}
