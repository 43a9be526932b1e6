package dev.ladle.pipeline.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.Commands;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
}
