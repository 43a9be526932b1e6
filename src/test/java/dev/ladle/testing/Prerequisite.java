package dev.ladle.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Programs that tests need. Without one a test is skipped, except in CI, where it fails. */
public final class Prerequisite {
  private Prerequisite() {}

  /** Finds a program on the PATH or in the other folders; {@code source} says where to get it. */
  public static Path program(String name, String source, String... otherFolders) {
    return programIn(Stream.concat(path(), Stream.of(otherFolders)), name, source);
  }

  /** The folders on the PATH. */
  static Stream<String> path() {
    return Stream.of(System.getenv("PATH").split(java.io.File.pathSeparator));
  }

  /** Finds a program in these folders only. */
  static Path programIn(Stream<String> folders, String name, String source) {
    Optional<Path> found =
        folders.map(folder -> Path.of(folder, name)).filter(Files::isExecutable).findFirst();
    String reason = name + " is not installed; it comes with " + source;
    if (found.isEmpty() && "true".equals(System.getenv("CI"))) {
      throw new AssertionError(reason);
    }
    Assumptions.assumeTrue(found.isPresent(), reason);
    return found.orElseThrow();
  }

  public static int freePort() throws IOException {
    try (var probe = new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    }
  }
}
