package dev.ladle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.Prerequisite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Lints the code that is not Java. */
class LintTest {
  private static void passes(Path linter, List<String> flags, Stream<Path> files) throws Exception {
    List<String> names = files.map(Path::toString).sorted().toList();
    assertThat(names).isNotEmpty();
    List<String> command =
        Stream.of(List.of(linter.toString()), flags, names).flatMap(List::stream).toList();
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String findings = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(findings).isZero();
  }

  private static Stream<Path> under(String folder, String pattern) throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(folder))) {
      return files
          .filter(Files::isRegularFile)
          .filter(file -> file.getFileName().toString().matches(pattern))
          .toList()
          .stream();
    }
  }

  @Test
  void shellScriptsPassShellCheck() throws Exception {
    passes(
        Prerequisite.program("shellcheck", "Debian's shellcheck"),
        List.of(),
        Stream.concat(
            Stream.of(Path.of("ladle"), Path.of(".ci/run")),
            under("src/main/bin", "ladle|.*\\.sh")));
  }

  @Test
  void benchmarksPassPyflakes() throws Exception {
    passes(
        Prerequisite.program("pyflakes3", "Debian's pyflakes3"),
        List.of(),
        under("bench", "run|.*\\.py"));
  }

  @Test
  void javaScriptAgreesWithItsTypes() throws Exception {
    passes(
        Prerequisite.program("tsc", "Debian's node-typescript"),
        List.of(
            "--allowJs",
            "--checkJs",
            "--noEmit",
            "--strict",
            "--noUnusedLocals",
            "--target",
            "es2022",
            "--module",
            "es2022",
            "--moduleResolution",
            "node"),
        Stream.concat(
            under("src/main/resources", ".*\\.js"), under("src/test/resources", ".*\\.d\\.ts")));
  }
}
