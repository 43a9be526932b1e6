package dev.ladle.job.task.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.connection.file.LocalFiles;
import dev.ladle.core.Threads;
import dev.ladle.testing.Commands;
import dev.ladle.testing.S3Server;
import dev.ladle.testing.SftpServer;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(300)
class FileTaskTest {
  @TempDir Path folder;
  Commands commands;

  @BeforeEach
  void open() {
    commands = new Commands(folder);
    commands.write("in/a.csv", "a");
    commands.write("in/sub/b.csv", "b");
  }

  Commands.Printed run(String... tasks) {
    return commands.run(
        IntStream.range(0, tasks.length)
            .mapToObj(at -> "  - {id: t" + at + ", type: file, action: " + tasks[at] + "}\n")
            .collect(Collectors.joining("", "variables: {empty: ''}\ntasks:\n", "")));
  }

  List<String> contents(String below) {
    return new LocalFiles(folder, false)
        .list(below + "/**").stream()
            .map(file -> file.path() + "=" + commands.read(file.path()))
            .toList();
  }

  void zip(Charset names, String... entries) throws IOException {
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("a.zip")), names)) {
      zip.setLevel(0);
      for (String entry : entries) {
        zip.putNextEntry(new ZipEntry(entry));
        zip.write("content".getBytes(UTF_8));
      }
    }
  }

  @Test
  void copiesMovesCreatesAndDeletes() {
    run(
            "copy, path: 'in/**', to: out",
            "copy, path: in/a.csv, to: out/sub",
            "move, path: in/a.csv, to: out/new/c.csv",
            "create, path: out/done.txt, content: ok",
            "create, path: made/",
            "delete, path: 'in/*/*.csv'",
            "delete, path: none.csv")
        .exiting(0);

    assertThat(contents("out"))
        .containsExactly(
            "out/a.csv=a",
            "out/done.txt=ok",
            "out/new/c.csv=a",
            "out/sub/a.csv=a",
            "out/sub/b.csv=b");
    assertThat(contents("in")).isEmpty();
    assertThat(folder.resolve("made")).isDirectory();
  }

  @Test
  void aFileInTheWayIsKeptUnlessItIsTheSameOrMayBeReplaced() {
    commands.write("out/a.csv", "x");
    String move = "move, path: in/a.csv, to: out/";

    assertThat(run(move).exiting(1).err()).contains("exists with other content");
    run(move + ", if-exists: skip").exiting(0);
    assertThat(commands.read("in/a.csv") + commands.read("out/a.csv")).isEqualTo("ax");

    run("copy, path: in/a.csv, to: out/, if-exists: replace", move).exiting(0);
    assertThat(contents("out")).containsExactly("out/a.csv=a");
    assertThat(folder.resolve("in/a.csv")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "move, path: in/a.csv, to: ./in/|is itself among the files",
        "delete, path: 'in/${empty}*'|is empty",
        "delete, path: in|is a folder",
        "copy, path: 'in/*.txt', to: out/|allow-empty",
        "unzip, path: in/a.csv, to: out/|cannot unzip in/a.csv"
      })
  void aSlipFailsAndLosesNothing(String task, String reason) {
    assertThat(run(task).exiting(1).err()).contains(reason);
    assertThat(contents("in")).hasSize(2);
  }

  @Test
  void anArchiveHoldsTheTreeButNotItself() {
    String pack = "zip, path: 'in/**', to: in/all.zip";

    run(pack, pack, "unzip, path: in/all.zip, to: out").exiting(0);

    assertThat(contents("out")).containsExactly("out/a.csv=a", "out/sub/b.csv=b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../outside.txt", "a\\..\\..\\outside.txt"})
  void anArchiveThatReachesOutsideIsRefusedWhole(String entry) throws IOException {
    zip(UTF_8, "fine.txt", entry);

    assertThat(run("unzip, path: a.zip, to: out").exiting(1).err()).contains("outside the folder");
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void aDamagedEntryIsNotUnpacked() throws IOException {
    zip(UTF_8, "a.txt");
    Path file = folder.resolve("a.zip");
    Files.writeString(
        file,
        Files.readString(file, StandardCharsets.ISO_8859_1).replace("content", "contend"),
        StandardCharsets.ISO_8859_1);

    assertThat(run("unzip, path: a.zip, to: out").exiting(1).err()).contains("'a.txt' is damaged");
  }

  @Test
  void namesInAnotherEncodingAskForIt() throws IOException {
    zip(Charset.forName("Shift_JIS"), "売上.csv");
    commands.write("connections.yaml", "lake: " + S3Server.shared().settings("encoding"));

    assertThat(run("unzip, path: a.zip, to: out").exiting(1).err()).contains("set encoding");
    run("unzip, path: a.zip, to-connection: lake, to: out, encoding: Shift_JIS").exiting(0);

    assertThat(S3Server.shared().keys("encoding")).containsExactly("out/売上.csv");
  }

  @Test
  void waitsForAFileOrGivesUp() {
    String wait = "wait, path: 'late/*', every: 20 milliseconds";
    assertThat(run(wait + ", max-wait: 50 milliseconds").exiting(1).err())
        .contains("no file matched");

    var unused =
        Threads.timer().schedule(() -> commands.write("late/a", "a"), 300, TimeUnit.MILLISECONDS);
    run(wait, "copy, path: late/a, to: out/").exiting(0);
  }

  @Test
  void worksOnAndBetweenStoresAndLoopsOverThem(@TempDir Path drop) throws IOException {
    String prefix = UUID.randomUUID().toString();
    try (SftpServer sftp = new SftpServer(drop)) {
      commands.write(
          "connections.yaml",
          "partner: %s\nlake: %s".formatted(sftp.settings(), S3Server.shared().settings(prefix)));

      run(
              "copy, path: 'in/**', to-connection: partner, to: up/",
              "wait, connection: partner, path: up/a.csv, every: 1 millisecond",
              "move, connection: partner, path: up/a.csv, to: up/sub",
              "move, from-connection: partner, path: 'up/**', to-connection: lake, to: raw/",
              "move, connection: lake, path: raw/sub/a.csv, to: raw",
              "zip, connection: lake, path: 'raw/**', to: all.zip",
              "unzip, from-connection: lake, path: all.zip, to: out")
          .exiting(0);
      var printed =
          commands.run(
              """
              tasks:
                - {id: there, type: file-exists, connection: lake, path: all.zip}
                - {id: each, type: log, message: "${path} ${size}", loop: {type: files, connection: lake, path: "raw/**"}}
              """);

      assertThat(printed.exiting(0).lines()).containsExactly("raw/a.csv 1", "raw/sub/b.csv 1");
    }
    assertThat(contents("out")).containsExactly("out/a.csv=a", "out/sub/b.csv=b");
    assertThat(S3Server.shared().keys(prefix))
        .containsExactly("all.zip", "raw/a.csv", "raw/sub/b.csv");
    assertThat(drop.resolve("up/sub")).isEmptyDirectory();
  }

  @Test
  void aMoveOntoItselfByWayOfAServerLosesNothing() throws IOException {
    try (SftpServer sftp = new SftpServer(folder)) {
      commands.write("connections.yaml", "same: " + sftp.settings());

      assertThat(run("move, from-connection: same, path: in/a.csv, to: in/").exiting(1).err())
          .contains("the same file");
      assertThat(run("move, to-connection: same, path: in/a.csv, to: in/").exiting(1).err())
          .contains("the same file");
    }
    assertThat(contents("in")).containsExactly("in/a.csv=a", "in/sub/b.csv=b");
  }
}
