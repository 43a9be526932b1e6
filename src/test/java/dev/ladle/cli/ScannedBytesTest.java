package dev.ladle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.core.Sizes;
import dev.ladle.testing.BigQueryStandIn;
import dev.ladle.testing.Commands;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScannedBytesTest {
  @Test
  void aLoopsPreviewSaysWhatItsQueryScans(@TempDir Path folder) throws Exception {
    try (BigQueryStandIn service = new BigQueryStandIn()) {
      service.rows("create table t as select 7 n");
      Commands commands = new Commands(folder);
      commands.write("connections.yaml", "db: " + service.settings().yaml());
      commands.write(
          "main.yaml",
          "tasks: [{id: t, type: log, message: '${n}', loop: {type: query, connection: db, sql:"
              + " select n from t}}]");
      Commands.Printed printed =
          commands.ladle("preview", "main.yaml", "--task", "t", "--format", "csv").exiting(0);
      assertThat(printed.err()).contains("scans " + Sizes.of(BigQueryStandIn.BYTES_OF_A_QUERY));
      assertThat(printed.out()).contains("7");
    }
  }
}
