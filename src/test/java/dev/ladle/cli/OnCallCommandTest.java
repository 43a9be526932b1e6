package dev.ladle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.testing.Commands;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OnCallCommandTest {
  @TempDir Path folder;

  @Test
  void aLongLoopThatGoesWellTakesAFewLinesOfTheTerminal() {
    Commands commands = new Commands(folder);
    String job =
        "tasks: [{id: each, type: log, message: '${day}', loop: {type: dates, from: -999 days, to: today, variables: {day: {}}}}]";
    assertThat(commands.run(job).exiting(0).err().lines()).hasSizeLessThan(5);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 100, 101, 2500})
  void theRowThatFailedTheRunIsAmongItsBadRows(int mostErrors) {
    Commands commands = new Commands(folder);
    commands.write("noisy.csv", "n\n1\n" + "odd\n".repeat(150));
    commands.write(
        "in.csv", "n\n1\n" + "odd\n".repeat(mostErrors - 1) + "12x\n" + "later\n".repeat(50));
    String job =
        """
        tasks:
          - {id: first, type: pipeline, steps: [{id: read, type: csv-input, path: noisy.csv, columns: {n: integer}, max-errors: 999}]}
          - {id: second, type: pipeline, steps: [{id: read, type: csv-input, path: in.csv, columns: {n: integer}%s}]}
        """
            .formatted(mostErrors == 1 ? "" : ", max-errors: " + mostErrors);
    assertThat(commands.run(job).exiting(1).err()).contains("'12x' is not a number\n");
    JsonNode rows = commands.report().get("badRows");
    assertThat(rows).hasSize(100);
    assertThat(
            rows.valueStream()
                .filter(row -> row.has("fatal"))
                .map(row -> row.at("/cells/n").asText()))
        .containsExactly("12x");
  }
}
