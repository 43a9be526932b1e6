package dev.ladle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.core.Secrets;
import dev.ladle.testing.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandLineTest {
  @TempDir Path folder;
  private Commands ladle;

  @BeforeEach
  void open() {
    ladle = new Commands(folder);
  }

  @Test
  void aHundredThousandIterationsAndTheirReportFitASmallHeap() throws Exception {
    ladle.write(
        "main.yaml",
        "tasks: [{id: t, type: log, message: '東 ${m}', loop: {type: dates, zone: UTC, from:"
            + " 2021-01-01, to: 2021-03-11T10:39, every: 1 minute, variables: {m: {}}}}]");
    Commands.Printed run =
        ladle.finish(ladle.start("32m", "run", "main.yaml", "--report", "report.json"));
    assertThat(run.exiting(0).lines()).hasSize(100_000).endsWith("東 2021-03-11T10:39:00+00:00");
    assertThat(ladle.read("report.json").contains("\"index\" : 100000")).isTrue();
  }

  @Test
  void aTerminatedRunWritesItsReport() throws Exception {
    ladle.write(
        "main.yaml",
        "tasks: [{id: a, type: log, message: begun}, {id: b, type: wait, for: 1 hour}, {id: c,"
            + " type: log, message: never}]");
    Process process = ladle.start("64m", "run", "main.yaml", "--report", "report.json");
    try {
      org.awaitility.Awaitility.await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> ladle.read("err.txt").contains("b: started"));
    } finally {
      process.destroy();
    }
    assertThat(ladle.finish(process).exiting(143).lines()).containsExactly("begun");
    assertThat(ladle.report().findValuesAsText("status"))
        .containsExactly("cancelled", "succeeded", "cancelled", "skipped");
  }

  @Test
  void secretsAreNeitherShownNorStoredAndARetryAsksForThemAgain() throws Exception {
    ladle.write(
        "main.yaml",
        """
        variables: {key: {required: true, secret: true}, pin: {secret: true}}
        tasks:
          - {id: set, type: set-variables, values: {header: "Bearer ${key}"}}
          - id: use
            type: sql
            connection: local
            sql: insert into t values (${header} || ${pin} || ${n})
            loop: {type: query, connection: local, sql: "select 'Pin' || 'Code' as pin, ${key} as n"}
          - {id: check, type: data-check, connection: local, sql: "select count(*) from t where v = 'Bearer ' || ${key} || 'Pin' || 'Code' || ${key}", expect: "= 1"}
          - {id: say, type: log, message: "${header}"}
        """);
    String[] run = {"run", "main.yaml", "--report", "report.json", "--var", "key=Open-Sesame"};
    ladle.finish(ladle.start("64m", run)).exiting(1);
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(new String(Files.readAllBytes(file), UTF_8))
            .as(file.toString())
            .doesNotContain("Open-Sesame", "PinCode");
      }
    }
    ladle.write(
        "make.yaml", "tasks: [{id: a, type: sql, connection: local, sql: create table t (v)}]");
    ladle.ladle("run", "make.yaml").exiting(0);
    assertThat(ladle.retry().exiting(2).err()).contains("'key'", "again");
    run[2] = "--retry";
    assertThat(ladle.finish(ladle.start("64m", run)).exiting(0).lines())
        .containsExactly("Bearer " + Secrets.MASK);
  }

  @Test
  void aRunWithoutAReportLeavesNothingBehind() {
    ladle.write("main.yaml", "tasks: [{id: a, type: fail}]");
    ladle.ladle("run", "main.yaml").exiting(1);
    assertThat(folder.resolve(".ladle")).doesNotExist();
  }

  @Test
  void aPreviewPrintsInEachFormat() {
    ladle.write(
        "main.yaml",
        "tasks: [{id: t, type: log, message: '${a}${b}', loop: {type: list, variables: [a, b],"
            + " values: [[東京, null], ['x,y', '']]}}]");
    assertThat(ladle.ladle("preview", "main.yaml", "--task", "t").lines())
        .containsExactly("index  a     b", "-----  ----  ----", "1      東京  NULL", "2      x,y");
    assertThat(ladle.ladle("preview", "main.yaml", "--task", "t", "--format", "csv").out())
        .isEqualTo("index,a,b\n1,東京,\n2,\"x,y\",\"\"\n");
    assertThat(ladle.ladle("preview", "main.yaml", "--task", "t", "--format", "json").out())
        .startsWith("{\"total\":2,")
        .contains("{\"index\":1,\"variables\":{\"a\":\"東京\",\"b\":null}}");
  }

  @Test
  void aStepIsPreviewedInAnyIterationAndNothingIsWritten() throws IOException {
    ladle.write(
        "main.yaml",
        "tasks: [{id: set, type: set-variables, values: {tag: x}}, {id: t, type: pipeline, loop:"
            + " {type: list, variables: size, values: [1, 5]}, steps: [{id: a, type: generate,"
            + " count: '${size}'}, {id: b, type: compute, columns: {tag: '${tag}'}}, {id: c, type:"
            + " csv-output, path: '${size}.csv'}]}]");
    assertThat(
            ladle
                .ladle(
                    "preview",
                    "main.yaml",
                    "--step",
                    "c",
                    "--iteration",
                    "2",
                    "--rows",
                    "2",
                    "--format",
                    "csv")
                .exiting(0)
                .out())
        .isEqualTo("n,tag\n1,x\n2,x\n");
    assertThat(ladle.ladle("preview", "main.yaml", "--step", "cc").exiting(2).err())
        .contains("did you mean 'c'");
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .containsExactlyInAnyOrder("main.yaml", "connections.yaml");
    }
  }

  @Test
  void aPreviewsQueryCannotChangeAnything() {
    ladle
        .run(
            "tasks: [{id: a, type: sql, connection: local, sql: 'create table t (n); insert into t"
                + " values (1)'}]")
        .exiting(0);
    ladle.write(
        "main.yaml",
        "tasks: [{id: t, type: log, message: '${n}', loop: {type: query, connection: local, sql:"
            + " delete from t returning n}}]");
    ladle.ladle("preview", "main.yaml", "--task", "t").exiting(1);
    assertThat(ladle.ladle("run", "main.yaml").lines()).containsExactly("1");
  }

  @Test
  void wrongArgumentsAreRefusedBeforeAnythingRuns() {
    String job =
        "{variables: {top: {type: integer, default: 1}}, tasks: [{id: a, type: log, message:"
            + " ran}]}";
    for (List<String> flags :
        List.of(
            List.of("--at", "2024-01-01"),
            List.of("--var", "top"),
            List.of("--var", "top=x"),
            List.of("--retry", ladle.path("main.yaml")),
            List.of("--nothing"))) {
      assertThat(ladle.run(job, flags.toArray(String[]::new)).exiting(2).out()).isEmpty();
    }
    assertThat(ladle.ladle("check", "missing.yaml").exiting(2).err()).contains("no such file");
    assertThat(
            ladle
                .run("tasks: [{id: a, type: table-exists, connection: lokal, table: t}]")
                .exiting(2)
                .err())
        .contains("main.yaml:1", "'local'");
  }

  @Test
  void aQueryLoopIsRefusedBeforeItsFirstIteration() {
    String job =
        "tasks: [{id: t, type: pipeline, loop: {type: query, connection: local, sql: select 1 as n"
            + " union all select 1}, steps: [{id: a, type: generate, count: 1}, {id: b, type:"
            + " csv-output, path: '${%s}.csv'}]}]";
    assertThat(ladle.run(job.formatted("n")).exiting(1).err()).contains("both replace", "1.csv");
    assertThat(ladle.run(job.formatted("m")).exiting(1).err()).contains("unknown variable 'm'");
    assertThat(folder.resolve("1.csv")).doesNotExist();
    ladle.write(
        "say.yaml", "{variables: {day: today}, tasks: [{id: a, type: log, message: '${day}'}]}");
    String call =
        "tasks: [{id: t, type: job, use: say, loop: {type: query, connection: local, sql: select 1"
            + " as DAY}}]";
    assertThat(ladle.run(call).exiting(1).err()).contains("variables: {day: DAY}");
  }
}
