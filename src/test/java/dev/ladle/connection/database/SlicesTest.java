package dev.ladle.connection.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ladle.connection.database.TableWrite.Mode;
import dev.ladle.core.Cancellation;
import dev.ladle.core.Threads;
import dev.ladle.data.Column;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replaces of different days share a table of MariaDB or MySQL; anything else takes turns. */
@Timeout(120)
class SlicesTest {
  private static final Columns COLUMNS =
      new Columns(
          List.of(new Column("id", ColumnType.INTEGER), new Column("day", ColumnType.DATE)));

  @TempDir Path folder;
  private TestDatabase outside;
  private Database database;

  private void open(String type) {
    outside = TestDatabase.of(type, folder);
    outside.sql("create table t (id int primary key, day date, shop int, key (day), key (shop))");
    database = Databases.open(outside, folder);
  }

  @AfterEach
  void close() {
    database.close();
  }

  private static TableWrite replace(String where) {
    return new TableWrite("t", COLUMNS, Mode.REPLACE, List.of(), where, List.of(), false);
  }

  private Transaction begin(TableWrite write) {
    return database.begin(
        new Transaction.Terms("key", false, List.of("t"), false, write), new Cancellation());
  }

  private void requireTurns(String first, String second) {
    CompletableFuture<Void> waiting;
    try (Transaction unused = begin(replace(first))) {
      waiting = CompletableFuture.runAsync(() -> begin(replace(second)).close(), Threads.pool());
      await()
          .pollInterval(Duration.ofMillis(10))
          .pollDelay(Duration.ZERO)
          .atMost(Duration.ofMinutes(1))
          .failFast(second + " did not wait for " + first, () -> waiting.isDone())
          .until(
              () ->
                  !outside
                      .rows(
                          "select 1 from information_schema.processlist where state = 'User lock'")
                      .isEmpty());
    }
    waiting.join();
  }

  @ParameterizedTest
  @ValueSource(strings = {"mariadb", "mysql"})
  void onlyWritesThatCannotMeetAreOpenAtOnce(String type) {
    open(type);
    String day = "day = '2024-01-01'";
    try (Transaction unused = begin(replace(day))) {
      begin(replace("day = '2024-01-02'")).close();
    }
    for (String other :
        Arrays.asList(day, "shop = 2", "day >= '2024-01-01'", "day = 20240102", null)) {
      requireTurns(day, other);
      requireTurns(other, day);
    }
    database.execute("create unique index one on t (shop, day)", null, new Cancellation());
    requireTurns(day, "day = '2024-01-02'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mariadb", "mysql"})
  void daysWhoseRowsLieAmongEachOtherAreReplacedAgainAndAgainAtOnce(String type) {
    open(type);
    List<CompletableFuture<Void>> writers = new ArrayList<>();
    for (int writer = 0; writer < 5; writer++) {
      Random random = new Random(writer);
      writers.add(
          CompletableFuture.runAsync(
              () -> random.ints(12, 0, 4).forEach(this::replaceDay), Threads.pool()));
    }
    writers.forEach(CompletableFuture::join);
    assertThat(outside.rows("select count(*) from t group by day"))
        .containsExactly("300", "300", "300", "300");
  }

  private void replaceDay(int index) {
    LocalDate day = LocalDate.of(2024, 1, 1 + index);
    TableWrite write = replace("day = '" + day + "'");
    ListFeed rows =
        new ListFeed(
            COLUMNS, LongStream.range(0, 300).mapToObj(n -> Row.of(4 * n + index, day)).toList());
    try (Transaction transaction = begin(write)) {
      transaction.write(write, rows);
      transaction.commit();
    }
    assertThat(rows.rejected).isEmpty();
  }
}
