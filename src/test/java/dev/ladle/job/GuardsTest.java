package dev.ladle.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a false data-check and join: all keep from running. */
class GuardsTest {
  private static final String TRUE =
      "type: data-check, connection: local, sql: select 1, expect: 1";
  private static final String FALSE =
      "type: data-check, connection: local, sql: select 0, expect: 1";
  private static final String CHOICE = "type: file-exists, path: none";

  @TempDir Path folder;
  private Commands ladle;

  @BeforeEach
  void open() {
    ladle = new Commands(folder);
  }

  /** A job of these tasks, and of one that logs its id for each of the words. */
  private static String job(String start, String words, String... tasks) {
    Stream<String> logs = Stream.of(words.split(" ")).map(id -> id + ", type: log, message: " + id);
    return "start: %s\ntasks:\n- {id: %s}"
        .formatted(
            start, String.join("}\n- {id: ", Stream.concat(Stream.of(tasks), logs).toList()));
  }

  private String printed(String start, String words, String... tasks) {
    return String.join(" ", ladle.run(job(start, words, tasks)).exiting(0).lines());
  }

  @Test
  void aFalseDataCheckCutsOffAJoinAtAnyDistanceAndInAnyOrder() {
    for (String start : new String[] {"[a, b]", "[b, a]"}) {
      assertThat(
              printed(
                  start,
                  "alert publish",
                  "a, " + FALSE + ", on-success: prepare, on-false: alert",
                  "prepare, type: pass, on-success: publish",
                  "b, " + TRUE + ", on-success: publish, on-false: alert"))
          .isEqualTo("alert");
    }
  }

  @Test
  void aRepairOrALaterTrueAnswerLeadsOnAgain() {
    assertThat(
            printed(
                "[a, b]",
                "publish",
                "a, " + FALSE + ", on-success: publish, on-false: repair",
                "repair, type: pass, on-success: publish",
                "b, " + TRUE + ", on-success: publish"))
        .isEqualTo("publish");
    assertThat(
            printed(
                "[a, b]",
                "publish",
                "a, type: data-check, connection: local, sql: select count(*) from sqlite_master where name = 't', expect: 1, on-success: publish, on-false: make",
                "make, type: sql, connection: local, sql: create table t (n), on-success: a",
                "b, " + TRUE + ", on-success: publish"))
        .isEqualTo("publish");
  }

  @Test
  void aSharedAlertIsNotLostWithACheckThatNeverRan() {
    assertThat(
            printed(
                "[a, c]",
                "own shared",
                "a, " + FALSE + ", on-success: b, on-false: own",
                "b, " + TRUE + ", on-false: shared",
                "c, " + FALSE + ", on-false: shared"))
        .isEqualTo("own shared");
  }

  @Test
  void otherChecksOnlyChooseUnlessTheJoinNeedsAll() {
    for (String join : new String[] {"once", "all"}) {
      assertThat(
              printed(
                  "[a, b]",
                  "missing",
                  "a, " + CHOICE + ", on-success: publish, on-false: missing",
                  "b, type: pass, on-success: publish",
                  "publish, type: log, message: publish, join: " + join))
          .isEqualTo(join.equals("all") ? "missing" : "missing publish");
    }
  }

  @Test
  void aJoinThatNeedsAllRunsOnceTheyHaveComeAndAgainInACycle() {
    assertThat(
            printed(
                "[a, both]",
                "end",
                "a, " + CHOICE + ", on-success: both, on-false: both",
                "both, type: log, message: both, join: all, on-success: made",
                "made, type: table-exists, connection: local, table: t, on-success: end, on-false: make",
                "make, type: sql, connection: local, sql: create table t (n), on-success: both"))
        .isEqualTo("both both end");
  }

  /** Leaves the journal of a failed run as it was written before guards cut anything off. */
  private void failAsOfOld(String job) throws IOException {
    ladle.run(job.formatted(CHOICE)).exiting(1);
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path journal : files.filter(file -> file.toString().endsWith(".jsonl")).toList()) {
        assertThat(Files.readString(journal)).contains(",\"guardsCut\":true");
        Files.writeString(journal, Files.readString(journal).replace(",\"guardsCut\":true", ""));
      }
    }
    ladle.write("main.yaml", job.formatted(FALSE));
  }

  @Test
  void anOldRunThatWentPastAFalseCheckCanStillBeRetried() throws IOException {
    failAsOfOld(
        job(
            "[a, b]",
            "alert end",
            "a, %s, on-success: publish, on-false: alert",
            "b, type: pass, on-success: [publish, end]",
            "publish, type: pass, on-success: late",
            "late, type: file-exists, path: late.txt, on-success: end"));

    ladle.retry().exiting(1);
    ladle.write("late.txt", "");
    assertThat(ladle.retry().exiting(0).lines()).containsExactly("end");
  }

  @Test
  void anOldRunThatHadNotYetPublishedIsCutOffOnItsRetry() throws IOException {
    failAsOfOld(
        job(
            "[a, b]",
            "alert publish",
            "a, %s, on-success: publish, on-false: alert",
            "b, type: file-exists, path: late.txt, on-success: publish"));

    ladle.write("late.txt", "");
    assertThat(ladle.retry().exiting(0).lines()).isEmpty();
  }
}
