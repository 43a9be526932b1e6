package dev.ladle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.Commands;
import dev.ladle.testing.ConsoleProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("packaged")
class PackagedCommandsTest {
  @TempDir Path folder;
  private Commands files;

  @BeforeEach
  void open() {
    files = new Commands(folder);
  }

  private Process start(String token, String... arguments) throws IOException {
    return ConsoleProcess.command(Map.of("LADLE_TOKEN", token), arguments)
        .redirectErrorStream(false)
        .redirectOutput(folder.resolve("out.txt").toFile())
        .redirectError(folder.resolve("err.txt").toFile())
        .start();
  }

  private Process launch(ConsoleProcess.Api api, String token, String... more) throws IOException {
    Stream<String> common =
        Stream.of(
            "run",
            "--server",
            api.console().url(),
            "--workspace",
            api.workspace(),
            "--report",
            files.path("report.json"));
    return start(token, Stream.concat(common, Stream.of(more)).toArray(String[]::new));
  }

  @Test
  void aRunOnAConsolePrintsAndExitsAsALocalOneDoes() throws Exception {
    ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();
    api.define(
        "shared/say",
        "{zone: UTC, variables: {ok: {type: boolean}, day: {type: date}}, tasks: [{id: a, type:"
            + " log, message: '東 ${day}'}, {id: b, type: condition, where: '${ok}'}]}");
    Process good =
        launch(
            api,
            api.token(),
            "shared/say",
            "--var",
            "ok=true",
            "--at",
            "2024-04-01T02:00:00+09:00");
    assertThat(files.finish(good).exiting(0).lines()).containsExactly("東 2024-03-31");
    assertThat(files.report().at("/tasks/1/result").asBoolean()).isTrue();
    assertThat(
            files
                .finish(launch(api, api.token(), "shared/say", "--var", "ok=false"))
                .exiting(1)
                .err())
        .containsOnlyOnce("shared/say failed");
    assertThat(
            files.finish(launch(api, api.token(), "shared/say", "--var", "ko=1")).exiting(2).err())
        .contains("'ko'");
    assertThat(files.finish(launch(api, "a-wrong-token", "shared/say")).exiting(2).err())
        .contains("LADLE_TOKEN");
  }

  @Test
  void aSignalCancelsTheRunOnTheConsole() throws Exception {
    ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();
    api.define(
        "long", "tasks: [{id: a, type: log, message: begun}, {id: b, type: wait, for: 1 hour}]");
    Process process = launch(api, api.token(), "long");
    try {
      Awaitility.await()
          .atMost(ConsoleProcess.PATIENCE)
          .until(() -> files.read("out.txt").contains("begun"));
    } finally {
      process.destroy();
    }
    files.finish(process).exiting(143);
    assertThat(files.report().get("status").asText()).isEqualTo("cancelled");
  }

  @Test
  void theVersionIsTheBuilds() throws Exception {
    Matcher version =
        Pattern.compile("<version>(.*)</version>").matcher(Files.readString(Path.of("pom.xml")));
    assertThat(version.find()).isTrue();
    assertThat(files.finish(start("", "--version")).exiting(0).lines())
        .containsExactly("ladle " + version.group(1));
  }

  @Test
  void bashCompletesCommandsAndFlags() throws Exception {
    files.write("completion.sh", files.finish(start("", "completion")).exiting(0).out());
    String script =
        "source completion.sh; COMP_WORDS=(ladle run --rep); COMP_CWORD=2; COMP_LINE='ladle run"
            + " --rep'; _complete_ladle; echo $COMPREPLY";
    Process bash =
        new ProcessBuilder("bash", "-c", script)
            .directory(folder.toFile())
            .redirectOutput(folder.resolve("out.txt").toFile())
            .start();
    assertThat(files.finish(bash).lines()).containsExactly("--report");
  }
}
