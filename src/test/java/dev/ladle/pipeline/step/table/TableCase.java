package dev.ladle.pipeline.step.table;

import dev.ladle.testing.Pipelines;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A folder of pipelines with the connection db. */
@Timeout(180)
abstract class TableCase {
  @TempDir Path folder;
  TestDatabase db;
  Pipelines pipelines;

  void open(String type) throws IOException {
    open(TestDatabase.of(type, folder));
  }

  void open(TestDatabase database) throws IOException {
    close();
    db = database;
    pipelines = new Pipelines(folder).write("connections.yaml", "db: " + db.yaml());
  }

  @AfterEach
  void close() {
    if (pipelines != null) {
      pipelines.close();
    }
  }

  /** Writes CSV, with ";" for line breaks, to the table t. */
  Pipelines.Result load(String csv, String options, String... moreSteps) throws IOException {
    return pipelines
        .write("in.csv", csv.replace(';', '\n') + "\n")
        .run(
            """
            - {id: read, type: csv-input, path: in.csv}
            - {id: write, type: table-output, connection: db, table: t, %s}
            """
                    .formatted(options)
                + String.join("\n", moreSteps));
  }

  List<String> table() {
    return db.rows("select * from t order by 1, 2");
  }
}
