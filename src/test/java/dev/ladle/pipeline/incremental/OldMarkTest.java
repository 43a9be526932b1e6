package dev.ladle.pipeline.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Digest;
import dev.ladle.core.Json;
import dev.ladle.pipeline.Attempt;
import dev.ladle.pipeline.Pipeline;
import dev.ladle.pipeline.commit.Commit;
import dev.ladle.testing.Commands;
import dev.ladle.testing.Pipelines;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Marks as the first release stored them. */
class OldMarkTest {
  private static final Path FIXTURE = Path.of("src/test/resources/first-release-marks");

  @TempDir Path folder;
  private Commands ladle;
  private TestDatabase db;

  @BeforeEach
  void restore() throws IOException {
    ladle = Commands.onCopyOf(FIXTURE, folder);
    try (Stream<Path> marks = Files.list(FIXTURE.resolve("marks"))) {
      for (Path mark : marks.toList()) {
        ladle.write(".ladle/marks/" + mark.getFileName(), Files.readString(mark));
      }
    }
    db = TestDatabase.sqlite(folder.resolve("local.db"));
    db.sql(Files.readString(FIXTURE.resolve("source.sql")).split(";"));
    db.sql(
        "create table copy as select * from orders",
        "create table booked as select * from bookings");
  }

  private List<String> run() {
    return ladle.ladle("run", "orders.yaml").exiting(0).lines();
  }

  @Test
  void aReadGoesOnFromItsOldMarkWithNoRowTwiceOrLost() {
    assertThat(ladle.ladle("marks", "orders.yaml").exiting(0).out())
        .contains("2024-03-01 09:00:10");
    db.sql(
        "insert into orders (id, changed) values (5, '2024-03-01 09:00:10'), (6, null), (8, '2024-03-01 09:30:00')");
    assertThat(run()).containsExactly("5", "6", "8");
    assertThat(run()).isEmpty();
    db.sql("insert into orders (id, changed) values (7, '2024-03-01 09:10:00')");
    assertThat(run()).containsExactly("7");
    assertThat(db.rows("select id from copy order by id"))
        .isEqualTo(db.rows("select id from orders order by id"));
  }

  @Test
  void aTableThatIsDroppedAfterwardsDoesNotGoBackToTheOldMark() {
    assertThat(run()).isEmpty();
    db.sql("drop table copy");
    assertThat(run()).isEmpty();
    assertThat(db.rows("select id from copy")).hasSize(4);
  }

  @Test
  void anOldMarkThatIsYearsAheadIsRefusedUntilAFullRefresh() {
    db.sql("insert into bookings values (3, '2024-03-02 09:00:00')");
    assertThat(ladle.ladle("run", "bookings.yaml").exiting(1).err())
        .contains("2099", "--full-refresh");
    ladle.ladle("run", "bookings.yaml", "--full-refresh").exiting(0);
    ladle.ladle("run", "bookings.yaml").exiting(0);
    assertThat(db.rows("select id from booked order by id")).containsExactly("1", "2", "3");
  }

  /** The table got the rows up to 6, and the run broke off before its other output and its mark. */
  @Test
  void theRetryOfAnOldHalfCommitStopsWhereItsLandedTargetDid() {
    db.sql("insert into orders (id) values (5), (6), (7)", "insert into copy (id) values (5), (6)");
    String steps =
        """
        - {id: by-id, type: table-input, connection: local, sql: select id from orders, incremental: id}
        - {id: copy, type: table-output, connection: local, table: copy}
        - {id: show, type: log, header: false}
        """;
    String six =
        Base64.getEncoder().encodeToString(HexFormat.of().parseHex(Digest.of("id\n6"), 0, 16));
    try (Pipelines pipelines = new Pipelines(folder).durable()) {
      Attempt broken = attempt(pipelines, steps, "broken");
      ladle.write(
          ".ladle/data/commits/" + broken.key().digest() + ".json",
          """
          {"folder": "/old", "pending": {}, "landed": ["the connection local"], "complete": false, "steps": [], "badRows": [],
           "marks": {"0729b7612572f679c082545bb75f2f76": %s}, "handover": {"caches": [], "variables": {}}}
          """
              .formatted(Json.write(Json.write(new OldMark("6", six, "")))));
      assertThat(lines(pipelines, broken)).containsExactly("5", "6");
      assertThat(lines(pipelines, attempt(pipelines, steps, "next"))).containsExactly("7");
    }
    assertThat(db.rows("select id from copy order by id"))
        .isEqualTo(db.rows("select id from orders order by id"));
  }

  private static Attempt attempt(Pipelines pipelines, String steps, String key) {
    Attempt main = pipelines.attempt(steps, key);
    return new Attempt(
        main.key(),
        new Pipeline("orders", "", "", main.pipeline().steps()),
        main.scope(),
        Map.of(),
        List.of());
  }

  private static List<String> lines(Pipelines pipelines, Attempt attempt) {
    return pipelines.run(attempt, true, Commit.Probe.NONE, new Cancellation()).succeeded().lines();
  }
}
