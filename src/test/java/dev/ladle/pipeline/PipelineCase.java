package dev.ladle.pipeline;

import dev.ladle.testing.Pipelines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A test with a folder of its own, in which pipelines run. */
@Timeout(120)
abstract class PipelineCase {
  @TempDir Path folder;
  Pipelines pipelines;

  @BeforeEach
  void open() {
    pipelines = new Pipelines(folder);
  }

  @AfterEach
  void close() {
    pipelines.close();
  }

  /** What a log step prints after these steps. */
  List<String> shown(String steps) {
    return pipelines.lines(steps.strip() + "\n- {id: show, type: log}");
  }

  List<String> visibleAndHiddenFiles() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> !name.equals(".ladle"))
          .sorted()
          .toList();
    }
  }
}
