package dev.ladle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.Commands;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The job that the README shows, as it stands there. */
@Timeout(180)
class ReadmeJobTest {
  private static final LocalDate FIRST = LocalDate.of(2024, 3, 1);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"mariadb", "postgresql"})
  void runningItAgainReplacesEachDay(String type) throws IOException {
    TestDatabase warehouse = TestDatabase.of(type, folder);
    String job =
        Files.readString(Path.of("README.md")).split("```yaml\n", -1)[1].split("```", -1)[0];
    Files.writeString(folder.resolve("job.yaml"), job);
    Files.writeString(folder.resolve("connections.yaml"), "warehouse: " + warehouse.yaml());
    Files.createDirectory(folder.resolve("reports"));
    for (int run = 1; run <= 2; run++) {
      List<String> expected = new ArrayList<>();
      for (int day = 0; day < 30; day++) {
        // Some days have whole prices and some cents, and one has more rows than a batch.
        BigDecimal price = new BigDecimal(List.of("3", "0.5", "0.25").get((day + run) % 3));
        int rows = day == 7 ? 5000 : 10 * run + day;
        Files.writeString(
            folder.resolve("reports/" + FIRST.plusDays(day) + ".csv"),
            "ad,clicks,price\n" + ("\"春, sale\",4," + price + "\n").repeat(rows));
        expected.add(
            FIRST.plusDays(day)
                + "|"
                + rows
                + "|"
                + price.multiply(BigDecimal.valueOf(4L * rows)).intValueExact());
      }
      new Commands(folder).ladle("run", "job.yaml", "--at", "2024-03-31T12:00:00Z").exiting(0);
      assertThat(
              warehouse.rows(
                  "select day, count(*), round(sum(cost)) from ads where ad = '春, sale' group by day order by day"))
          .containsExactlyElementsOf(expected);
    }
  }
}
