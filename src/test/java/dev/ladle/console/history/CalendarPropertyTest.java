package dev.ladle.console.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import dev.ladle.console.store.Home;
import dev.ladle.core.Json;
import dev.ladle.testing.ConsoleProcess;
import dev.ladle.testing.MariaDbServer;
import dev.ladle.testing.Tab;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random runs, retries, cancels and ranges, against what a real table then holds. */
@Tag("packaged")
class CalendarPropertyTest {
  private static final long SEED = Long.getLong("seed", 16);
  private static final int MOVES = Integer.getInteger("moves", 8);
  private static final int DAYS = 4;
  private static final List<String> ACCOUNTS = List.of("a", "b");
  private static final List<String> WORST_FIRST = List.of("Failed", "Missing", "Loaded");

  /** Appends one account's day, unless the test holds it up or has broken it. */
  private static final String DAY =
      """
      variables: {account: {required: true}, day: {required: true}}
      start: held
      tasks:
        - {id: held, type: file-exists, path: "hold ${account} ${day}", on-success: knock, on-false: add}
        - {id: knock, type: sql, connection: db, sql: "insert into knocks values ('')", on-success: pause}
        - {id: pause, type: wait, for: 200 milliseconds, on-success: held}
        - id: add
          type: sql
          connection: db
          sql: insert into target values (nullif('${account} ${day}', (select unit from broken)))
          on-failure: note
        - {id: note, type: sql, connection: db, sql: "insert into failures values ('${account} ${day}')"}
      """;

  /** Where the accounts come from. */
  enum Shape {
    PRODUCT(
        "load",
        """
        tasks:
          - id: load
            type: job
            use: day
            loop:
              type: product
              on-error: skip
              of:
                - {type: list, variables: account, values: [a, b]}
                - {type: dates, from: 2024-01-02, to: 2024-01-05, variables: {day: {offset: -1 day}}}
        """),
    NESTED(
        "each/load",
        "tasks: [{id: each, type: job, use: days, loop: {type: list, variables: account, values: [a, b]}}]"),
    LAUNCH(
        "load",
        """
        variables: {account: {required: true}, first: {required: true}, last: {required: true}}
        tasks:
          - {id: load, type: job, use: day, loop: {type: dates, from: "${first}", to: "${last}", variables: {day: {}}}}
        """);

    final String task;
    final String job;

    Shape(String task, String job) {
      this.task = task;
      this.job = job;
    }
  }

  /**
   * A run that can be retried.
   *
   * @param since how many rows the target had when its first run began
   */
  private record Open(String run, List<String> units, int since) {}

  private final Set<String> failed = new HashSet<>();
  private final Set<String> accounts = new TreeSet<>();
  private final TreeSet<Integer> reached = new TreeSet<>();
  private final List<Open> open = new ArrayList<>();
  private final List<String> story = new ArrayList<>();
  private ConsoleProcess.Api api;
  private Path files;
  private Connection db;

  @ParameterizedTest
  @EnumSource(names = {"PRODUCT", "LAUNCH"})
  void theCalendarShowsWhatIsInTheTargetAndNoRetryDoublesADay(Shape shape) throws Exception {
    play(ConsoleProcess.shared(), shape);
  }

  @Test
  void soItDoesThroughACalledJobOnAConsoleInMariaDb(@TempDir Path folder) throws Exception {
    try (ConsoleProcess console =
        new ConsoleProcess(folder, ConsoleProcess.storedIn(MariaDbServer.shared().newDatabase()))) {
      play(console, Shape.NESTED);
    }
  }

  private void play(ConsoleProcess console, Shape shape) throws Exception {
    api = console.newWorkspace();
    Random random = new Random(SEED * 31 + shape.name().hashCode());
    api.upload("data.db", "");
    api.connect("db", "{\"type\": \"sqlite\", \"path\": \"data.db\"}");
    api.define("day", DAY);
    api.define(
        "days",
        """
        variables: {account: {required: true}}
        tasks:
          - {id: load, type: job, use: day, loop: {type: dates, from: 2024-01-01, to: 2024-01-04, variables: {day: {}}}}
        """);
    api.define("main", shape.job);
    files = new Home(api.console().home()).files(api.workspace()).folder();
    try (Tab tab = new Tab(api);
        Connection connection =
            DriverManager.getConnection("jdbc:sqlite:" + files.resolve("data.db"))) {
      db = connection;
      sql("pragma busy_timeout = 60000");
      for (String table : List.of("target", "broken", "failures", "knocks")) {
        sql("create table " + table + " (unit text not null)");
      }
      tab.open("/runs");
      for (int move = 0; move < MOVES; move++) {
        move(shape, random, tab);
        compare(shape, tab.page());
      }
    }
  }

  private void move(Shape shape, Random random, Tab tab) throws Exception {
    Open retried =
        !open.isEmpty() && random.nextInt(5) < 2 ? open.remove(random.nextInt(open.size())) : null;
    boolean ranged = random.nextBoolean();
    int from = ranged || shape == Shape.LAUNCH ? 1 + random.nextInt(DAYS) : 1;
    int to = ranged || shape == Shape.LAUNCH ? from + random.nextInt(DAYS - from + 1) : DAYS;
    List<String> whose =
        shape == Shape.LAUNCH ? List.of(ACCOUNTS.get(random.nextInt(2))) : ACCOUNTS;
    List<String> units = retried != null ? retried.units() : units(whose, from, to);
    String trapped = units.get(random.nextInt(units.size()));
    int trap = random.nextInt(retried == null ? 4 : 8);
    sql("delete from broken", "delete from failures", "delete from knocks");
    if (trap < 2) {
      sql("insert into broken values ('" + trapped + "')");
    } else if (trap == 2) {
      Files.createFile(files.resolve("hold " + trapped));
    }
    List<String> before = rows("target");
    String run;
    if (retried != null) {
      run = api.retry(retried.run());
    } else {
      run = launch(shape, whose.get(0), from, to, ranged, tab);
      accounts.addAll(whose);
      reached.addAll(shape == Shape.LAUNCH ? List.of(from, to) : List.of(1, DAYS));
    }
    Awaitility.await()
        .atMost(ConsoleProcess.PATIENCE)
        .until(() -> api.get("runs/" + run).has("ended") || !rows("knocks").isEmpty());
    api.send("POST", "runs/" + run + "/cancel", "");
    String status = api.finish(run).get("status").asText();
    Files.deleteIfExists(files.resolve("hold " + trapped));

    List<String> after = rows("target");
    List<String> added = after.subList(before.size(), after.size());
    int since = retried == null ? before.size() : retried.since();
    story.add(
        "%s %s: %s, adding %s".formatted(retried == null ? "run" : "retry", units, status, added));
    assertThat(added).as("%s", story).isSubsetOf(units).doesNotHaveDuplicates();
    assertThat(before.subList(since, before.size())).as("%s", story).noneMatch(added::contains);
    failed.removeAll(added);
    failed.addAll(rows("failures"));
    if (status.equals("succeeded")) {
      assertThat(after.subList(since, after.size())).as("%s", story).containsAll(units);
    } else {
      open.add(new Open(run, units, since));
    }
  }

  private String launch(Shape shape, String account, int from, int to, boolean ranged, Tab tab) {
    Map<String, String> values =
        shape == Shape.LAUNCH
            ? Map.of(
                "account", account, "first", day(ranged ? 9 : from), "last", day(ranged ? 9 : to))
            : Map.of();
    if (!ranged) {
      return api.launch("main", Json.write(Map.of("variables", values)));
    }
    StringBuilder query =
        new StringBuilder("?range=%s&from=%s&to=%s".formatted(shape.task, day(from), day(to)));
    values.forEach((name, value) -> query.append("&var.").append(name).append('=').append(value));
    Page page = tab.open("/launch/main" + query);
    page.locator("#launch button.primary").click();
    page.waitForURL("**/runs/*");
    String url = page.url();
    page.navigate("about:blank");
    return url.substring(url.lastIndexOf('/') + 1);
  }

  private void compare(Shape shape, Page page) throws SQLException {
    List<String> target = rows("target");
    String address = api.page("/runs?definition=main&month=2024-01&calendar=" + shape.task);
    String all = page.request().get(address).text();
    assertThat(shown(all)).as("%s", story).isEqualTo(expected(accounts, target));
    Map<String, String> options = found("<option value=\"(\\w+)\">account = (\\w)</option>", all);
    assertThat(new TreeSet<>(options.values()))
        .isEqualTo(accounts.size() < 2 ? Set.of() : accounts);
    options.forEach(
        (id, account) ->
            assertThat(shown(page.request().get(address + "&account=" + id).text()))
                .as("%s after %s", account, story)
                .isEqualTo(expected(Set.of(account), target)));
  }

  private Map<String, String> expected(Set<String> whose, List<String> target) {
    Map<String, String> states = new TreeMap<>();
    for (int day = reached.first(); day <= reached.last(); day++) {
      Stream<Integer> ranks =
          units(List.copyOf(whose), day, day).stream()
              .map(unit -> failed.contains(unit) ? 0 : target.contains(unit) ? 2 : 1);
      states.put(day(day), WORST_FIRST.get(Collections.min(ranks.toList())));
    }
    return states;
  }

  private static Map<String, String> shown(String page) {
    return found("title=\"([-\\d]+): (Loaded|Failed|Missing|Running)\"", page);
  }

  private static Map<String, String> found(String pattern, String page) {
    Map<String, String> found = new TreeMap<>();
    Pattern.compile(pattern)
        .matcher(page)
        .results()
        .forEach(each -> found.put(each.group(1), each.group(2)));
    return found;
  }

  private static List<String> units(List<String> accounts, int from, int to) {
    return accounts.stream()
        .flatMap(each -> IntStream.rangeClosed(from, to).mapToObj(day -> each + " " + day(day)))
        .toList();
  }

  private static String day(int number) {
    return "2024-01-0" + number;
  }

  private void sql(String... statements) throws SQLException {
    try (Statement statement = db.createStatement()) {
      for (String each : statements) {
        statement.execute(each);
      }
    }
  }

  private List<String> rows(String table) throws SQLException {
    List<String> units = new ArrayList<>();
    try (Statement statement = db.createStatement();
        ResultSet rows = statement.executeQuery("select unit from " + table + " order by rowid")) {
      while (rows.next()) {
        units.add(rows.getString(1));
      }
    }
    return units;
  }
}
