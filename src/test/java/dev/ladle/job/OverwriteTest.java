package dev.ladle.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.Commands;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loops over a job whose iterations would replace one another's output. */
class OverwriteTest {
  private static final String LOAD =
      "{id: load, type: pipeline, steps: [{id: a, type: rows, columns: {day: text}, values: ['${day}']}, {id: b, %s}]%s}";
  private static final String TABLE =
      "type: table-output, connection: local, table: stage, mode: replace";
  private static final String FILE = "type: csv-output, path: stage.csv";
  private static final String MERGE =
      "{id: use, type: sql, connection: local, sql: 'create table t_${day} as select * from stage'}";

  private Commands ladle;

  @BeforeEach
  void open(@TempDir Path folder) {
    ladle = new Commands(folder);
  }

  private static String load(String output) {
    return LOAD.formatted(output, "");
  }

  private void define(String name, String... tasks) {
    ladle.write(
        name + ".yaml",
        "variables: {day: {required: true}}\ntasks: [" + String.join(", ", tasks) + "]");
  }

  private Commands.Printed loop(String options, String... tasks) {
    define("one", tasks);
    return ladle.run(
        "{concurrency: 2, tasks: [{id: each, type: job, use: one, loop: {type: list, variables: day, values: [a, b]%s}}]}"
            .formatted(options));
  }

  private static String read(String path) {
    return "{id: use, type: pipeline, steps: [{id: a, type: csv-input, path: '%s'}, {id: b, type: csv-output, path: all.csv, mode: append}]}"
        .formatted(path);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{id: z, type: log, message: done}",
        "{id: z, type: wait, for: 0 seconds}",
        "{id: z, type: pipeline, steps: [{id: a, type: generate, count: 1}, {id: b, type: table-output, connection: local, table: other}]}"
      })
  void aTargetThatNoLaterTaskCouldReadIsRefused(String later) {
    assertThat(loop("", MERGE, load(TABLE), later).exiting(2).err())
        .contains("iterations 1 and 2", "the table stage");
  }

  @Test
  void aStagingPlaceIsAllowedUnlessIterationsOverlap() {
    loop("", load(TABLE), MERGE).exiting(0);
    loop("", load(FILE), read("st*.csv")).exiting(0);
    assertThat(ladle.read("all.csv")).isEqualTo("day\na\nb\n");

    assertThat(loop("", load(FILE), read("other.csv")).exiting(2).err()).contains("stage.csv");
    assertThat(loop(", parallel: true", load(TABLE), MERGE).exiting(2).err())
        .contains("turn parallel off");
  }

  @Test
  void callsAndLoopsInsideTheCalledJobAreLookedInto() {
    define("inner", load(TABLE));
    String call = "{id: call, type: job, use: inner}";
    loop("", call).exiting(2);
    loop("", call, MERGE).exiting(0);

    String regions = ", loop: {type: list, variables: region, values: [jp, us]}";
    assertThat(
            loop("", LOAD.formatted("type: csv-output, path: '${region}.csv'", regions))
                .exiting(2)
                .err())
        .contains("jp.csv");
    loop("", LOAD.formatted("type: csv-output, path: '${region}-${day}.csv'", regions)).exiting(0);
  }

  @Test
  void aNameThatTheCalledJobWorksOutIsFollowedWhereItCanBe() {
    String load = load("type: csv-output, path: '${name}.csv'");

    loop("", "{id: set, type: set-variables, values: {name: same}}", load).exiting(2);
    loop("", "{id: set, type: set-variables, values: {name: 'x${day}'}}", load).exiting(0);
    loop(
            "",
            "{id: set, type: set-variables, connection: local, sql: 'select ${day} as name'}",
            load)
        .exiting(0);
  }

  @Test
  void aReplaceThatAConditionKeepsToOneIterationIsAllowed() {
    ladle.write(
        "one.yaml",
        "{variables: {day: x}, start: first, tasks: [{id: first, type: condition, where: '${loop.index} = 1', on-success: load, on-false: add}, %s, %s]}"
            .formatted(load(FILE), load(FILE + ", mode: append").replace("id: load", "id: add")));

    ladle
        .run(
            "tasks: [{id: each, type: job, use: one, loop: {type: list, variables: day, values: [a, b]}}]")
        .exiting(0);

    assertThat(ladle.read("stage.csv")).isEqualTo("day\na\nb\n");
  }

  @Test
  void aLoopWhoseRowsComeFromAQueryIsRefusedBeforeItsFirstIteration() {
    define("one", load(FILE));

    assertThat(
            ladle
                .run(
                    "tasks: [{id: each, type: job, use: one, loop: {type: query, connection: local, sql: 'select 1 as day union select 2'}}]")
                .exiting(1)
                .err())
        .contains("stage.csv");
    assertThat(Path.of(ladle.path("stage.csv"))).doesNotExist();
  }
}
