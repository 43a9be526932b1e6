package dev.ladle.console.history;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.SelectOption;
import dev.ladle.core.Json;
import dev.ladle.testing.ConsoleProcess;
import dev.ladle.testing.Tab;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Deciding what to run again, from the calendar and from a run's page. */
@Tag("packaged")
class LoadedBrowserTest {
  private static final String DAILY =
      """
      variables: {folder: in, region: jp, key: {secret: true}}
      tasks:
        - id: load
          type: file-exists
          path: "${folder}/${region}-${day}"
          loop: {type: dates, from: 2024-01-01, to: 2024-01-03, on-error: skip, variables: {day: {}}}
      """;

  private final ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();

  @Test
  void aProductHasAFilterForEachAccountAndRunsOneOfThem() {
    api.define(
        "ads",
        """
        tasks:
          - id: load
            type: file-exists
            path: "${account}-${day}"
            loop:
              type: product
              on-error: skip
              of:
                - {type: list, variables: account, values: [east, west]}
                - {type: dates, from: 2024-01-02, to: 2024-01-03, variables: {day: {offset: -1 day}}}
        """);
    upload("east-2024-01-01", "east-2024-01-02", "west-2024-01-01");
    run("ads", "{}");
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/runs?definition=ads");
      tab.link("Calendar").click();
      assertThat(page.locator(".day.succeeded")).hasText("1");
      page.locator(".day.failed").click();
      assertThat(page.locator(".day-account"))
          .hasText(new String[] {"account = westFailed", "account = eastLoaded"});
      tab.look("calendar-accounts");
      page.getByLabel("Account").selectOption(new SelectOption().setLabel("account = east"));
      assertThat(page.locator(".day.succeeded")).hasText(new String[] {"1", "2"});
      page.getByLabel("Account").selectOption(new SelectOption().setLabel("account = west"));
      assertThat(page.locator(".day.failed")).hasText("2");

      upload("west-2024-01-02");
      tab.button("Run these days").click();
      assertThat(page.locator("#values")).containsText("Only the iterations with account = west");
      page.locator("#launch button.primary").click();
      assertThat(page.locator(".page-head .status")).hasText("Succeeded");
      assertThat(page.locator(".iterations .status"))
          .hasText(new String[] {"Skipped", "Succeeded"});
      tab.open("/runs?definition=ads&calendar=load");
      assertThat(page.locator(".day.succeeded")).hasText(new String[] {"1", "2"});
    }
  }

  @Test
  void aDayWaitsForAllItsHoursAndAGapBetweenLaunchesIsMissing() {
    String job =
        """
        variables: {first: {required: true}, last: {required: true}}
        zone: Europe/Berlin
        tasks:
          - id: load
            type: condition
            where: "${hour} <> '04-01 05'"
            loop: {type: dates, from: "${first}", to: "${last}", every: 1 hour, variables: {hour: {format: "%m-%d %H"}}}
        """;
    api.define("hourly", job);
    String range = "{\"variables\": {\"first\": \"2024-%s\", \"last\": \"2024-%s\"}}";
    run("hourly", range.formatted("03-28", "03-29T11:00"));
    run("hourly", range.formatted("03-31", "04-01"));
    run("hourly", range.formatted("04-01T06:00", "04-01"));
    api.define("weekly", job.replace("1 hour", "1 week"));
    run("weekly", range.formatted("01-01", "01-08"));
    run("weekly", range.formatted("01-29", "01-29"));
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/runs?definition=hourly&calendar=load");
      assertThat(page.locator(".day.succeeded")).hasText(new String[] {"28", "31"});
      assertThat(page.locator(".day.warning")).hasText(new String[] {"29", "30"});
      assertThat(page.locator(".day.failed")).hasText("1");
      tab.open("/runs?definition=weekly&calendar=load");
      assertThat(page.locator(".day.warning")).hasText(new String[] {"15", "22"});
    }
  }

  @Test
  void aRetryLeavesOutWhatALaterRunLoadedAndLeadsToTheRunsThatDidTheRest() {
    api.define("daily", DAILY);
    upload("in/jp-2024-01-01");
    String old = run("daily", "{}");
    String other = run("daily", "{}");
    upload("in/jp-2024-01-02");
    String later = run("daily", "{}");
    upload("in/jp-2024-01-03");
    api.define("daily", "# Edited.\n" + DAILY);
    Assertions.assertThat(api.get("runs/" + old + "/retry").get("leftOut").toString())
        .isEqualTo("[{\"visit\":1,\"iteration\":2,\"run\":\"" + later + "\"}]");
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/runs/" + old + "/retry");
      assertThat(page.locator("tr:has(a.badge) td.mono")).hasText("2024-01-02");
      assertThat(page.locator("#unseen")).hasCount(0);
      tab.look("retry-overtaken");
      tab.button("Retry").click();
      assertThat(page.locator(".page-head .status")).hasText("Succeeded");
      assertThat(page.locator(".iterations .status"))
          .hasText(new String[] {"Succeeded", "Skipped", "Succeeded"});
      assertThat(tab.link("Left out: a later run has loaded it"))
          .hasAttribute("href", Pattern.compile(later));
      tab.look("run-carried");
      String retry = page.url();
      page.navigate(retry + "?visit=1&row=1&tab=definition");
      assertThat(page.locator(".source-name")).containsText("Revision 1, as it ran");
      tab.link("Carried from an earlier run").click();
      page.waitForURL(url -> url.contains(old));
      page.navigate(retry + "?visit=1&row=3&tab=definition");
      assertThat(page.locator(".source-name")).containsText("Revision 2, as it ran");

      tab.open("/runs?definition=daily&calendar=load&from=2024-01-01");
      page.locator(".day-account a").click();
      page.waitForURL(url -> url.contains(later));

      tab.open("/runs/" + other + "/retry");
      page.getByLabel("Run those days again too").check();
      tab.button("Retry").click();
      assertThat(page.locator(".page-head .status")).hasText("Succeeded");
      assertThat(page.locator(".iterations .status"))
          .hasText(new String[] {"Succeeded", "Succeeded", "Succeeded"});
    }
    Assertions.assertThat(statuses(retry(later, "{\"reload\": true}"))).containsOnly("succeeded");
  }

  @Test
  void aRetryThatEmptiesTheTargetFirstLeavesNothingOut() {
    api.connect("db", "{\"type\": \"sqlite\", \"path\": \"data.db\"}");
    api.define(
        "whole",
        """
        tasks:
          - {id: ready, type: file-exists, path: ready}
          - {id: empty, type: sql, connection: db, sql: "drop table if exists days; create table days (day text)"}
          - id: load
            type: sql
            connection: db
            sql: insert into days values (${day})
            loop: {type: dates, from: 2024-01-01, to: 2024-01-02, variables: {day: {}}}
        """);
    String old = run("whole", "{}");
    upload("ready");
    run("whole", "{}");
    api.request()
        .body("{\"asNewRun\": true}")
        .post("runs/" + old + "/retry")
        .then()
        .statusCode(409);
    Assertions.assertThat(statuses(retry(old, ""))).containsExactly("succeeded", "succeeded");
  }

  @Test
  void theRetryPageNamesWhatItWillMissAndOffersANewRunOfTheRest() {
    api.define("daily", DAILY);
    upload("in/us-2024-01-01", "new/us-20240102");
    String failed = run("daily", "{\"variables\": {\"region\": \"us\", \"key\": \"hidden-42\"}}");
    String corrected =
        DAILY
            .replace("folder: in", "folder: new")
            .replace("{day: {}}", "{day: {format: '%Y%m%d'}}");
    api.define("daily", corrected);
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/runs/" + failed + "/retry");
      assertThat(page.locator("#unseen li"))
          .containsText(new String[] {"The variable folder keeps", "The loop of load keeps"});
      tab.look("retry-unseen");
      tab.button("New run of the failed iterations").click();
      assertThat(page.locator(".page-head .status")).hasText("Failed");
      assertThat(page.locator(".iterations .status"))
          .hasText(new String[] {"Skipped", "Succeeded", "Failed"});
      String second = page.url();
      tab.open("/runs?definition=daily&calendar=load");
      assertThat(page.locator(".day.succeeded")).hasText(new String[] {"1", "2"});

      upload("new/us-20240103");
      api.define("daily", corrected.replace("id: load", "id: renamed"));
      page.navigate(second + "/retry");
      assertThat(page.locator("#unseen")).containsText("changed too much");
      assertThat(tab.button("Retry")).isDisabled();
      tab.button("New run of the failed iterations").click();
      assertThat(page.locator(".page-head .status")).hasText("Succeeded");
      assertThat(page.locator(".iterations .status"))
          .hasText(new String[] {"Skipped", "Skipped", "Succeeded"});
    }
  }

  @Test
  void runAgainKeepsTheVariablesAndTheRangeButShowsNoSecret() {
    api.define("daily", DAILY);
    try (Tab tab = new Tab(api)) {
      Page page = tab.open("/launch/daily?range=load&from=2023-05-06&to=2023-05-07");
      page.getByLabel("region").fill("us & more");
      page.getByLabel("key").fill("hidden-42");
      page.locator("#at").fill("2023-06-01T09:30");
      page.locator("#launch button.primary").click();
      tab.link("Run again").click();
      assertThat(page.getByLabel("region")).hasValue("us & more");
      assertThat(page.getByLabel("folder")).hasValue("");
      assertThat(page.locator("#at")).hasValue("2023-06-01T09:30");
      assertThat(page.locator(".iterations td.mono"))
          .hasText(new String[] {"2023-05-06", "2023-05-07"});
      Assertions.assertThat(page.content()).doesNotContain("hidden-42");
    }
  }

  private void upload(String... files) {
    Stream.of(files).forEach(file -> api.upload(file, ""));
  }

  private String run(String name, String request) {
    return api.finish(api.launch(name, request)).get("id").asText();
  }

  private JsonNode retry(String run, String request) {
    String answer = api.send("POST", "runs/" + run + "/retry", request);
    return api.finish(Json.read(answer, JsonNode.class).get("id").asText());
  }

  private static List<String> statuses(JsonNode report) {
    return report.findValue("iterations").findValuesAsText("status");
  }
}
