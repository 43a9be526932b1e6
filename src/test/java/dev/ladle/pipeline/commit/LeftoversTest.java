package dev.ladle.pipeline.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.core.Digest;
import dev.ladle.testing.Kill;
import dev.ladle.testing.Pipelines;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a killed run on the command line leaves for the next one. */
class LeftoversTest {
  private static final String READ = "- {id: read, type: csv-input, path: in.csv}\n";
  private static final String APPEND =
      "- {id: out, type: csv-output, from: read, path: out.csv, mode: append}\n";
  private static final String STEPS =
      READ
          + APPEND
          + "- {id: a, type: table-output, from: read, connection: first, table: t}\n"
          + "- {id: b, type: table-output, from: read, connection: second, table: t}\n";

  @TempDir Path folder;
  private Pipelines pipelines;

  @BeforeEach
  void open() throws IOException {
    pipelines = new Pipelines(folder).write("in.csv", "id\n1\n2\n");
    pipelines.write(
        "connections.yaml",
        "first: {type: sqlite, path: first.db}\nsecond: {type: sqlite, path: second.db}");
  }

  @AfterEach
  void close() {
    pipelines.close();
  }

  private List<String> targets() throws IOException {
    return Stream.concat(
            Stream.of("first.db", "second.db")
                .map(file -> TestDatabase.sqlite(folder.resolve(file)).rows("select id from t")),
            Stream.of(pipelines.read("out.csv").lines().skip(1).toList()))
        .map(ids -> String.join(" ", ids))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"prepared, 2", "committed, 0", "committed, 1", "committed, 2"})
  void theNextRunAddsTheSameRowsOnlyWhereTheyAreMissing(String kind, int passed) throws Exception {
    assertThat(Kill.at(folder, false, STEPS, "killed", kind, passed)).isTrue();
    pipelines.run(STEPS).succeeded();
    assertThat(targets()).containsOnly("1 2");
    assertThat(folder.toFile().list()).noneMatch(name -> name.startsWith(".ladle-"));
    pipelines.run(STEPS).succeeded();
    assertThat(targets())
        .as("a run after a success adds its rows as always")
        .containsOnly("1 2 1 2");
    assertThat(folder.resolve(".ladle/marks/commits")).isEmptyDirectory();
  }

  @Test
  void aRunWithOtherRowsAddsThemEverywhereAfterFinishingTheFile() throws Exception {
    assertThat(Kill.at(folder, false, STEPS, "killed", "committed", 1)).isTrue();
    pipelines.write("in.csv", "id\n3\n4\n").run(STEPS).succeeded();
    assertThat(targets()).containsOnly("1 2 3 4");
  }

  @Test
  void aRecordThatTheKillToreStandsForNothing() throws Exception {
    assertThat(Kill.at(folder, false, STEPS, "killed", "recorded", 0)).isTrue();
    try (Stream<Path> files = Files.list(folder.resolve(".ladle/marks/commits"))) {
      Files.writeString(
          files.filter(file -> file.toString().endsWith(".json")).findAny().orElseThrow(),
          "{\"folder\": \"/");
    }
    pipelines.run(STEPS).succeeded();
    assertThat(targets()).containsOnly("1 2");
  }

  @Test
  void aRunWithOneTargetRecordsNothing() {
    pipelines.run(READ + APPEND).succeeded();
    pipelines.run(READ + "- {id: a, type: table-output, connection: first, table: t}").succeeded();
    assertThat(folder.resolve(".ladle/marks")).doesNotExist();
    assertThat(
            TestDatabase.sqlite(folder.resolve("first.db")).rows("select name from sqlite_schema"))
        .containsExactly("t");
  }

  /** The files as a kill in the middle of an append leaves them, long ago. */
  private void tear(String tail) throws IOException {
    pipelines
        .write("out.csv", "id\n0\n" + tail)
        .write(".ladle-killed.tmp", "id\n" + "777\n".repeat(100))
        .write(".ladle-" + Digest.of("out.csv") + ".lock", "5/.ladle-killed.tmp/3");
    Files.setLastModifiedTime(folder.resolve(".ladle-killed.tmp"), FileTime.from(Instant.EPOCH));
  }

  @Test
  void aTornAppendIsCutOffByAnyRunThatWritesBesideItHoweverLate() throws IOException {
    tear("777\n77");
    pipelines.run(READ + APPEND.replace("out.csv", "other.csv")).succeeded();
    assertThat(pipelines.read("out.csv")).isEqualTo("id\n0\n");
    assertThat(folder.toFile().list()).noneMatch(name -> name.startsWith(".ladle-"));
  }

  @Test
  void whatOthersHaveWrittenSinceIsNeverCutOff() throws IOException {
    tear("5\n6\n");
    pipelines.run(READ + APPEND).succeeded();
    assertThat(pipelines.read("out.csv")).isEqualTo("id\n0\n5\n6\n1\n2\n");
    tear("777\n".repeat(30) + "5\n");
    assertThat(pipelines.run(READ + APPEND).error())
        .contains("something else has written there since");
  }
}
