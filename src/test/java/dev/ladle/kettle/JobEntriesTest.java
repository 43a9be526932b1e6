package dev.ladle.kettle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.MailServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobEntriesTest extends KettleCase {
  private static String call(String name, String file, String options) {
    return entry(
        name,
        file.endsWith(".kjb") ? "JOB" : "TRANS",
        "filename=" + HERE + "/" + file + " " + options);
  }

  private static String set(String name, String value, String scope) {
    return "field(variable_name=%s variable_value=`%s` variable_type=%s)"
        .formatted(name, value, scope);
  }

  private static String printing(String message) {
    return chain(
        step("one", "RowGenerator", "limit=1"),
        step("say", "WriteToLog", "logmessage=`" + message + "`"));
  }

  /** Runs the job as Kitchen does, and then as imported definitions. Both must print the same. */
  private List<String> printed(String job) {
    List<String> lines = kitchen(job).exiting(0).lines();
    ladle("import", folder.toString(), "--to", folder.resolve("imported").toString(), "--force")
        .exiting(0);
    assertThat(ladle("run", folder.resolve("imported/main.yaml").toString()).exiting(0).lines())
        .isEqualTo(lines);
    return lines;
  }

  @Test
  void hopsAreFollowedDepthFirstAndADiamondRunsTwice() {
    assertThat(
            printed(
                job(
                    "START*a a+b a*c b+d c+wait wait+d d+end a-never",
                    say("a", "a"),
                    say("b", "b"),
                    say("c", "c"),
                    say("d", "d"),
                    say("never", "never"),
                    entry("wait", "DELAY", "maximumTimeout=0 scaletime=0"),
                    entry("end", "SUCCESS", ""))))
        .containsExactly("a", "b", "d", "c", "d");
  }

  @Test
  void aDelayWaits() {
    long before = System.nanoTime();
    kitchen(job("START*wait", entry("wait", "DELAY", "maximumTimeout=1 scaletime=0"))).exiting(0);
    assertThat(Duration.ofNanos(System.nanoTime() - before))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
  }

  @Test
  void aFailureTakesItsHopAndStillFailsTheJob() {
    var run =
        kitchen(
                job(
                    "START*stop stop-tell",
                    entry("stop", "ABORT", "message=`no luck`"),
                    say("tell", "handled")))
            .exiting(1);
    assertThat(run.lines()).containsExactly("handled");
    assertThat(run.err()).contains("no luck");
  }

  @Test
  void aFalseCheckEndsWithZeroButFailsACallingJob() {
    String checking =
        job(
            "START*there there+say",
            entry("there", "FILE_EXISTS", "filename=" + HERE + "/missing"),
            say("say", "there"));
    assertThat(kitchen(checking).exiting(0).out()).isEmpty();
    save("inner.kjb", checking);
    kitchen(job("START*inner", call("inner", "inner.kjb", ""))).exiting(1);
  }

  @Test
  void filesAreCreatedCheckedAndDeleted() {
    save("work/keep.txt", "");
    String both =
        "fields(field(name=" + HERE + "/work/a.tmp) field(name=" + HERE + "/work/keep.txt))";
    assertThat(
            printed(
                job(
                    "START*make make+both both+tidy tidy+again again-say",
                    entry(
                        "make",
                        "CREATE_FILE",
                        "filename=" + HERE + "/work/a.tmp fail_if_file_exists=Y"),
                    entry("both", "FILES_EXIST", both),
                    entry(
                        "tidy",
                        "DELETE_FILES",
                        "fields(field(name=" + HERE + "/work filemask=.*\\.tmp))"),
                    entry("again", "FILES_EXIST", both),
                    say("say", "gone"))))
        .containsExactly("gone");
    assertThat(folder.resolve("work/keep.txt")).exists();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          variablename=${N} fieldtype=number successnumbercondition=greater comparevalue=9          | true
          variablename=N fieldtype=number successnumbercondition=between minvalue=1 maxvalue=9      | false
          variablename=N fieldtype=number successnumbercondition=inlist comparevalue=3,10           | true
          variablename=N fieldtype=string successcondition=startswith comparevalue=1                | true
          variablename=N fieldtype=boolean successbooleancondition=true                             | false
          variablename=N fieldtype=datetime mask=MM successnumbercondition=smaller comparevalue=11  | true
          variablename=N successwhenvarset=Y                                                        | true
          variablename=NOWHERE successwhenvarset=Y                                                  | false
          """)
  void aVariableIsEvaluated(String how, String answer) {
    assertThat(
            kitchen(
                    "parameters(parameter(name=N default_value=10))"
                        + job(
                            "START*is is+yes is-no",
                            entry("is", "SIMPLE_EVAL", "valuetype=variable " + how),
                            say("yes", "true"),
                            say("no", "false")))
                .exiting(0)
                .lines())
        .containsExactly(answer);
  }

  @Test
  void aScriptCountsACycleDown() {
    assertThat(
            printed(
                "parameters(parameter(name=N default_value=2))"
                    + job(
                        "START*more more+say say+less less+more",
                        entry("more", "EVAL", "script=`parent_job.getVariable('N') > 0`"),
                        say("say", "${N}"),
                        entry(
                            "less",
                            "EVAL",
                            "script=`parent_job.setVariable('N', parent_job.getVariable('N') - 1);"
                                + " true`"))))
        .containsExactly("2", "1");
  }

  @Test
  void aVariableReachesAsHighAsItsScopeAndEveryFileBelow() {
    save(
        "set.ktr",
        chain(
            grid("in", "day:Date:yyyyMMdd", "20240131"),
            step(
                "set",
                "SetVariable",
                "use_formatting=Y fields(field(field_name=day variable_name=DAY"
                    + " variable_type=ROOT_JOB))")));
    save(
        "jobs/inner.kjb",
        job(
            "START*set set+day",
            entry(
                "set",
                "SET_VARIABLES",
                "fields("
                    + set("OWN", "own", "CURRENT_JOB")
                    + set("UP", "${OWN} up", "PARENT_JOB")
                    + set("ALL", "all", "JVM")
                    + ")"),
            call("day", "../set.ktr", "")));
    save(
        "middle.kjb",
        job(
            "START*inner inner+say",
            call("inner", "jobs/inner.kjb", ""),
            say("say", "${OWN} ${UP} ${ALL}")));
    save("print.ktr", printing("${UP} ${ALL} ${DAY} ${Internal.Job.Name}"));
    save("through.kjb", "name=Through " + job("START*print", call("print", "print.ktr", "")));
    assertThat(
            printed(
                job(
                    "START*middle middle+through",
                    call("middle", "middle.kjb", ""),
                    call("through", "through.kjb", ""))))
        .containsExactly("${OWN} own up all", "${UP} all 20240131 Through");
  }

  @Test
  void aParameterTakesTheEntrysValueThenTheJobsThenItsDefault() {
    String parameters =
        Stream.of("A", "B", "C")
            .map(name -> "parameter(name=" + name + " default_value=default)")
            .collect(Collectors.joining("", "parameters(", ")"));
    save("print.ktr", "info(" + parameters + ")" + printing("${A} ${B} ${C}"));
    save("print_job.kjb", parameters + job("START*say", say("say", "${A} ${B} ${C}")));
    String given = "parameter(name=A value=entry)";
    assertThat(
            printed(
                "parameters(parameter(name=C))"
                    + job(
                        "START*set set+all all+none none+job",
                        entry(
                            "set",
                            "SET_VARIABLES",
                            "fields(" + set("A", "job", "JVM") + set("B", "job", "JVM") + ")"),
                        call("all", "print.ktr", "parameters(pass_all_parameters=Y " + given + ")"),
                        call(
                            "none", "print.ktr", "parameters(pass_all_parameters=N " + given + ")"),
                        call("job", "print_job.kjb", "parameters(" + given + ")"))))
        .containsExactly("entry job default", "entry default default", "entry default default");
  }

  @Test
  void aRunForEachResultRowSeesThatRowAlone() {
    save("rows.ktr", chain(grid("in", "name", "a", "b"), step("out", "RowsToResult", "")));
    save(
        "take.ktr",
        chain(
            step("in", "RowsFromResult", "fields(field(name=name type=String))"),
            step(
                "set",
                "SetVariable",
                "fields(field(field_name=name variable_name=NAME variable_type=PARENT_JOB"
                    + " default_value=none))")));
    save(
        "each.kjb",
        job("START*take take+say", call("take", "take.ktr", ""), say("say", "row ${NAME}")));
    save(
        "print.ktr",
        "info(parameters(parameter(name=P) parameter(name=UNUSED)))" + printing("parameter ${P}"));
    assertThat(
            printed(
                job(
                    "START*once once+rows rows+each rows+print",
                    call("once", "each.kjb", ""),
                    call("rows", "rows.ktr", ""),
                    call("each", "each.kjb", "exec_per_row=Y"),
                    call(
                        "print",
                        "print.ktr",
                        "exec_per_row=Y params_from_previous=Y parameters(parameter(name=P"
                            + " stream_name=name) parameter(name=UNUSED stream_name=name))"))))
        .containsExactly("row none", "row a", "row b", "parameter a", "parameter b");
  }

  @Test
  void aFileThatARowNamesIsImportedWhenTheRunGetsThere() {
    save("rows.ktr", chain(grid("in", "name", "one", "two"), step("out", "RowsToResult", "")));
    save("parts/one.ktr", printing("one ${TOP}"));
    save("parts/two.ktr", printing("two"));
    save(
        "each.kjb",
        "parameters(parameter(name=PART))"
            + job("START*run", call("run", "parts/${PART}.ktr", "")));
    assertThat(
            printed(
                "parameters(parameter(name=TOP default_value=top))"
                    + job(
                        "START*rows rows+each",
                        call("rows", "rows.ktr", ""),
                        call(
                            "each",
                            "each.kjb",
                            "exec_per_row=Y parameters(parameter(name=PART stream_name=name))"))))
        .containsExactly("one top", "two");
  }

  @Test
  void aMailIsSent() throws Exception {
    try (MailServer server = new MailServer()) {
      kitchen(
              "name=Nightly "
                  + job(
                      "START*mail",
                      entry(
                          "mail",
                          "MAIL",
                          "server=127.0.0.1 port="
                              + server.port()
                              + " destination=`a@example.com b@example.com` replyto=etl@example.com"
                              + " replytoname=ETL subject=`${Internal.Job.Name} ran` comment=Done"
                              + " only_comment=Y")))
          .exiting(0);
      assertThat(server.received()).hasSize(2);
      assertThat(server.received().get(0).getSubject()).isEqualTo("Nightly ran");
    }
  }
}
