package dev.ladle.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.core.Cancellation;
import dev.ladle.pipeline.commit.Commit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs steps in a process of their own, which halts at one point of the commit protocol. */
public final class Kill {
  private static final int HALTED = 9;

  private Kill() {}

  /** Its arguments are those of {@link #at}. */
  public static void main(String[] arguments) {
    Pipelines pipelines = new Pipelines(Path.of(arguments[0]));
    if (Boolean.parseBoolean(arguments[1])) {
      pipelines.durable();
    }
    AtomicInteger left = new AtomicInteger(Integer.parseInt(arguments[5]));
    Commit.Probe halt =
        point -> {
          if (point.startsWith(arguments[4]) && left.getAndDecrement() == 0) {
            Runtime.getRuntime().halt(HALTED);
          }
        };
    pipelines
        .run(pipelines.attempt(arguments[2], arguments[3]), true, halt, new Cancellation())
        .succeeded();
    System.exit(0);
  }

  /**
   * Returns whether it halted, or else succeeded.
   *
   * @param durable see {@link Pipelines#durable}
   * @param kind how the names of the points that count begin
   * @param passed how many of those it passes
   */
  public static boolean at(
      Path folder, boolean durable, String steps, String key, String kind, int passed)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.library.path=" + System.getProperty("java.library.path"),
                "-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")),
                "-cp",
                System.getProperty("java.class.path"),
                Kill.class.getName(),
                folder.toString(),
                String.valueOf(durable),
                steps,
                key,
                kind,
                String.valueOf(passed))
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isIn(0, HALTED);
    return process.exitValue() == HALTED;
  }
}
