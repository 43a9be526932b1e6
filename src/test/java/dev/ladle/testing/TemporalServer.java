package dev.ladle.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A real Temporal server on loopback, started once for all tests. */
public final class TemporalServer {
  private static TemporalServer shared;

  private final Path program = Prerequisite.program("temporal", "conda-forge's temporalio-cli");
  private final int port = Prerequisite.freePort();

  private TemporalServer() throws IOException {
    Process server =
        new ProcessBuilder(
                program.toString(),
                "server",
                "start-dev",
                "--headless",
                "--ip",
                "127.0.0.1",
                "--port",
                "" + port,
                "--namespace",
                "tests")
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(server::destroyForcibly));
    org.awaitility.Awaitility.await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> ask("operator", "namespace", "describe").contains("Registered"));
  }

  public static synchronized TemporalServer shared() throws IOException {
    if (shared == null) {
      shared = new TemporalServer();
    }
    return shared;
  }

  public int port() {
    return port;
  }

  /** The settings for a console or worker, on a task queue of the test's own. */
  public Map<String, String> settings() {
    return Map.of(
        "LADLE_TEMPORAL",
        "127.0.0.1:" + port,
        "LADLE_TEMPORAL_NAMESPACE",
        "tests",
        "LADLE_TEMPORAL_QUEUE",
        UUID.randomUUID().toString());
  }

  /** What Temporal's own command line prints. */
  public String ask(String... arguments) throws IOException {
    List<String> command =
        Stream.of(
                List.of(program.toString()),
                List.of(arguments),
                List.of("--address", "127.0.0.1:" + port, "--namespace", "tests"))
            .flatMap(List::stream)
            .toList();
    return new String(
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .start()
            .getInputStream()
            .readAllBytes(),
        UTF_8);
  }
}
