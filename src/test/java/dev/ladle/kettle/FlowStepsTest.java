package dev.ladle.kettle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlowStepsTest extends KettleCase {
  private static final String NUMBERS = grid("in", "n:Integer", "1", "2", "3");

  @Test
  void rowsAreDealtOverHopsUnlessTheyAreCopied() {
    pan(
            NUMBERS,
            step("copy", "Dummy", "distribute=N"),
            sink("a"),
            sink("b"),
            sink("c"),
            hops("in>copy>a in>b copy>c"))
        .exiting(0);
    assertThat(lines("a")).containsExactly("n", "1", "3").isEqualTo(lines("c"));
    assertThat(lines("b")).containsExactly("n", "2");
  }

  @Test
  void hopsMergeByPlaceAndAStepBehindADisabledHopDoesNotRun() {
    pan(
            grid("a", "x y", "1|2"),
            grid("b", "y x", "3|4"),
            step("off", "NoSuchType", ""),
            sink("out"),
            hops("a>out b>out").replace("order(", "order(hop(from=off to=out enabled=N)"))
        .exiting(0);
    assertThat(lines("out")).containsExactly("x|y", "1|2", "3|4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          leftvalue=n function=< value(type=Integer text=2)                   | a
          leftvalue=n function=<> value(type=Integer text=1)                  | b c
          leftvalue=n function=> rightvalue=m                                 | b
          leftvalue=n function== rightvalue=m                                 | a c
          leftvalue=n function=< value(type=Integer text=2) negated=Y         | b c
          leftvalue=n function== value(type=String text=2)                    | b
          leftvalue=text function=`IS NULL`                                   | c
          leftvalue=text function=REGEXP value(type=String text=a.)           | a
          leftvalue=text function=LIKE value(type=String text=a?%)            | a b
          leftvalue=text function=`IN LIST` value(type=String text=x;abc)     | b
          conditions(condition(leftvalue=id function== value(text=a)) condition(operator=OR leftvalue=id function== value(text=b)) condition(operator=`AND NOT` leftvalue=n function== value(text=1))) | b
          """)
  void aFilterFollowsKettlesRules(String condition, String kept) {
    assertThat(
            rows(
                grid("in", "id n:Integer m:Integer text", "a|1|1|ab", "b|2||abc", "c|||"),
                step("filter", "FilterRows", "compare(condition(" + condition + "))"),
                step("ids", "SelectValues", "fields(field(name=id))")))
        .containsExactly(("id " + kept).split(" "));
  }

  @Test
  void aFilterSendsEachRowToItsTarget() {
    pan(
            NUMBERS,
            step(
                "f",
                "FilterRows",
                "send_true_to=yes send_false_to=no compare(condition(leftvalue=n function=>"
                    + " value(type=Integer text=1)))"),
            sink("yes"),
            sink("no"),
            hops("in>f>no f>yes"))
        .exiting(0);
    assertThat(lines("yes")).containsExactly("n", "2", "3");
    assertThat(lines("no")).containsExactly("n", "1");
  }

  @Test
  void aSwitchSendsNullToTheEmptyCase() {
    pan(
            grid("in", "k", "a", "b", "", "z"),
            step(
                "s",
                "SwitchCase",
                "fieldname=k case_value_type=String default_target_step=rest cases(case(value=a"
                    + " target_step=ab) case(value=b target_step=ab) case(value="
                    + " target_step=none))"),
            sink("ab"),
            sink("none"),
            sink("rest"),
            hops("in>s>ab s>none s>rest"))
        .exiting(0);
    assertThat(List.of(lines("ab"), lines("none"), lines("rest")))
        .containsExactly(List.of("k", "a", "b"), List.of("k", ""), List.of("k", "z"));
  }

  @Test
  void anErrorHopTakesBadRowsUntilItsLimitIsPassed() {
    String steps =
        grid("in", "n", "x", "1", "y")
            + step("c", "SelectValues", "fields(meta(name=n type=Integer))")
            + sink("good")
            + sink("bad")
            + hops("in>c>bad c>good");
    String handling =
        "step_error_handling(error(source_step=c target_step=bad is_enabled=Y nr_valuename=count"
            + " fields_valuename=field max_errors=%d))";
    pan(steps, handling.formatted(2)).exiting(0);
    assertThat(lines("good")).containsExactly("n", "1");
    assertThat(lines("bad")).containsExactly("n|count|field", "x|1|n", "y|1|n");
    assertThat(pan(steps, handling.formatted(1)).exiting(1).err()).contains("'y' is not a number");
  }

  @Test
  void aBlockHoldsRowsUntilTheOtherStepHasLoggedAll() {
    assertThat(
            pan(
                    NUMBERS,
                    step(
                        "first",
                        "WriteToLog",
                        "displayHeader=N logmessage= limitRows=Y limitRowsNumber=2"),
                    grid("other", "word", "last"),
                    step("wait", "BlockUntilStepsFinish", "steps(step(name=first CopyNr=0))"),
                    step("second", "WriteToLog", "logmessage=`Then:` fields(field(name=word))"),
                    step("quiet", "WriteToLog", "loglevel=log_level_debug"),
                    hops("in>first other>wait>second>quiet"))
                .exiting(0)
                .lines())
        .containsExactly("1", "2", "Then:", "word = last");
  }

  @Test
  void abortingFailsPastItsThresholdAndWritesNothing() {
    assertThat(rows(NUMBERS, step("stop", "Abort", "row_threshold=3"))).hasSize(4);
    assertThat(
            pan(chain(
                    NUMBERS,
                    step("stop", "Abort", "row_threshold=2 message=`too many`"),
                    sink("never")))
                .exiting(1)
                .err())
        .contains("too many; n = 3");
    assertThat(folder.resolve("never.txt")).doesNotExist();
  }

  @Test
  void nullSortsFirstAndIgnoredCaseStaysWithItsField() {
    assertThat(
            rows(
                grid("in", "k n:Integer", "b|1", "A|2", "|3", "a|4"),
                step("sort", "SortRows", "fields(field(name=k ascending=Y case_sensitive=N))"),
                step(
                    "group",
                    "GroupBy",
                    "group(field(name=k)) fields(field(aggregate=all subject=n"
                        + " type=CONCAT_COMMA))"),
                step("back", "SortRows", "fields(field(name=all ascending=N))")))
        .containsExactly("k|all", "|3", "A|2, 4", "b|1");
  }

  @Test
  void uniqueLooksOnlyAtNeighboursAndIgnoresCaseUnlessTold() {
    String in = grid("in", "k", "a", "A", "b", "a");
    assertThat(rows(in, step("u", "Unique", "count_rows=Y count_field=n fields(field(name=k))")))
        .containsExactly("k|n", "a|2", "b|1", "a|1");
    assertThat(rows(in, step("u", "UniqueRowsByHashSet", "fields(field(name=k))")))
        .containsExactly("k", "a", "A", "b");
  }

  @Test
  void groupsAreAdjacentUnlessTheyAreInMemory() {
    String in = grid("in", "k n:Integer", "a|1", "a|4", "a|", "b|", "a|10");
    String how =
        "group(field(name=k)) fields("
            + Stream.of("SUM", "AVERAGE", "COUNT_ALL", "COUNT_ANY", "MAX")
                .map(type -> "field(aggregate=%1$s subject=n type=%1$s)".formatted(type))
                .collect(Collectors.joining())
            + ")";
    assertThat(rows(in, step("g", "GroupBy", how)))
        .endsWith("a|5|2|2|3|4", "b|||0|1|", "a|10|10|1|1|10");
    assertThat(rows(in, step("g", "MemoryGroupBy", how))).endsWith("a|15|5|3|4|10", "b|||0|1|");
    assertThat(
            rows(
                NUMBERS,
                step(
                    "g",
                    "GroupBy",
                    "all_rows=Y add_linenr=Y linenr_fieldname=line fields(field(aggregate=run"
                        + " subject=n type=CUM_SUM) field(aggregate=middle subject=n"
                        + " type=MEDIAN))")))
        .containsExactly("n|run|middle|line", "1|1|2.0|1", "2|3|2.0|2", "3|6|2.0|3");
  }

  @Test
  void noRowsGiveNoGroupUnlessOneIsAskedFor() {
    String count = "fields(field(aggregate=c subject=n type=COUNT_ALL))";
    assertThat(rows(grid("in", "n"), step("g", "GroupBy", count))).containsExactly("c");
    assertThat(rows(grid("in", "n"), step("g", "GroupBy", "give_back_row=Y " + count)))
        .containsExactly("c", "0");
  }

  private List<String> joined(String type, String options) {
    pan(
            grid("a", "k:Integer x", "|n", "1|p", "1|q", "2|r"),
            grid("b", "k:Integer y", "|N", "1|P", "1|Q", "3|S"),
            step("j", type, options),
            sink("out"),
            hops("b>j a>j>out"))
        .exiting(0);
    return lines("out");
  }

  @Test
  void aMergeJoinMatchesNullsAndMultipliesDuplicates() {
    assertThat(
            joined(
                "MergeJoin", "join_type=`FULL OUTER` step1=a step2=b keys_1(key=k) keys_2(key=k)"))
        .containsExactly(
            "k|x|k_1|y", "|n||N", "1|p|1|P", "1|p|1|Q", "1|q|1|P", "1|q|1|Q", "2|r||", "||3|S");
  }

  @Test
  void joinedRowsAreACrossProductUnderACondition() {
    assertThat(
            joined("JoinRows", "main=a compare(condition(leftvalue=y function== value(text=S)))"))
        .containsExactly("k|x|k_1|y", "|n|3|S", "1|p|3|S", "1|q|3|S", "2|r|3|S");
  }

  @Test
  void aStreamLookupTakesTheLastDuplicate() {
    assertThat(
            joined(
                "StreamLookup",
                "from=b lookup(key(name=k field=k) value(name=y rename=found default=none"
                    + " type=String))"))
        .containsExactly("k|x|found", "|n|N", "1|p|Q", "1|q|Q", "2|r|none");
  }

  @Test
  void appendingPutsTheHeadFirst() {
    assertThat(joined("Append", "head_name=a tail_name=b")).startsWith("k|x", "|n").endsWith("3|S");
  }

  @Test
  void aMappingRenamesOnTheWayInAndOut() {
    save(
        "parts/greet.ktr",
        chain(
            step("in", "MappingInput", "fields(field(name=who type=String))"),
            step("word", "GetVariable", "fields(field(name=word variable=${WORD} type=String))"),
            step(
                "add",
                "Calculator",
                "calculation(field_name=result calc_type=ADD field_a=word field_b=who"
                    + " value_type=String)"),
            step("out", "MappingOutput", "")));
    assertThat(
            rows(
                grid("in", "name", "Ann"),
                step(
                    "m",
                    "Mapping",
                    "filename="
                        + HERE
                        + "/parts/greet.ktr mappings(input(mapping(main_path=Y rename_on_output=Y"
                        + " connector(parent=name child=who))) output(mapping(main_path=Y"
                        + " connector(parent=result child=greeting)))"
                        + " parameters(variablemapping(variable=WORD input=Hi)))")))
        .containsExactly("name|word|greeting", "Ann|Hi|HiAnn");
  }
}
