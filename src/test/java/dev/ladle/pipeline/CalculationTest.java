package dev.ladle.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.Pipelines;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalculationTest extends PipelineCase {
  private static String each(int count, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(", "));
  }

  /** A reach of 1 makes one long chain, which is worked out in stored stages. */
  @ParameterizedTest
  @CsvSource({"1,6,6", "2,30,30", "3,30,3", "4,120,120", "5,120,1"})
  void eachExpressionSeesThoseAboveItAndNoneBelow(long seed, int width, int reach) {
    Random random = new Random(seed);
    List<Integer> order = new ArrayList<>(IntStream.range(0, width).boxed().toList());
    Collections.shuffle(order, random);
    int[][] uses = new int[width][];
    StringJoiner expressions = new StringJoiner(", ");
    for (int at = 0; at < width; at++) {
      int near = order.get(Math.max(0, at - 1 - random.nextInt(reach)));
      uses[at] = new int[] {order.get(at), near, random.nextInt(width)};
      expressions.add(
          "c%d: '(C%d * 3 + \"c%d\") %% 1000'".formatted(uses[at][0], uses[at][1], uses[at][2]));
    }
    List<String> expected = new ArrayList<>();
    for (long n = 1; n <= 2500; n++) {
      long[] row = LongStream.range(n, n + width).toArray();
      for (int[] use : uses) {
        row[use[0]] = (row[use[1]] * 3 + row[use[2]]) % 1000;
      }
      expected.add(n + "|" + each(width, at -> String.valueOf(row[at])).replace(", ", "|"));
    }

    List<String> lines =
        shown(
            """
            - {id: make, type: generate, count: 2500}
            - {id: wide, type: compute, columns: {%s}}
            - {id: work, type: compute, columns: {%s}}"""
                .formatted(each(width, at -> "c" + at + ": n + " + at), expressions));

    assertThat(lines.size()).isEqualTo(2501);
    IntStream.range(0, 2500)
        .forEach(at -> assertThat(lines.get(at + 1)).isEqualTo(expected.get(at)));
  }

  @ParameterizedTest
  @CsvSource({"2", "80"})
  void aFailureDownAChainIsABadRowAsItEntered(int depth) {
    String chain = each(depth, at -> "c" + (at + 1) + ": c" + at + " + 1");

    assertThat(
            pipelines.lines(
                """
                - {id: make, type: generate, count: 3}
                - {id: work, type: compute, columns: {n: n * 10, c0: n, %s, bad: "1 // (c%d - %d)", late: "(if(n = 30, '', 'x') || bad)::int"}}
                - {id: show, type: log, from: work.errors, header: false}"""
                    .formatted(chain, depth, depth + 20)))
        .satisfiesExactly(
            first -> assertThat(first).startsWith("1|").contains("column 'late'", "'x0'"),
            second ->
                assertThat(second)
                    .startsWith("2|")
                    .containsIgnoringCase("column 'bad': division by zero"));
  }

  @Test
  void eachUnnestMultipliesTheRowsOfThoseAboveIt() {
    assertThat(
            shown(
                """
                - {id: make, type: generate, count: 1}
                - {id: work, type: compute, columns: {a: "unnest([1, 2])", b: "unnest([10, 20])", n: a + b, total: "sum(n) OVER ()"}}
                - {id: order, type: sort, by: n}"""))
        .containsExactly("n|a|b|total", "11|1|10|66", "12|2|10|66", "21|1|20|66", "22|2|20|66");
  }

  @Test
  void aCaseIsWorkedOutOnlyForRowsThatMetNoneAboveIt() {
    assertThat(
            pipelines.lines(
                """
                - {id: make, type: rows, columns: {t: text}, values: [[none], ["7"], [x]]}
                - {id: way, type: switch, cases: {empty: "t = 'none'", big: "t::int > 5"}}
                - {id: show, type: log, from: way.errors, header: false}"""))
        .singleElement()
        .asString()
        .startsWith("x|")
        .contains("case 'big'", "(t is 'x')");
  }

  @Test
  void aThousandColumnsPassThroughStepsInASmallMemory() {
    try (Pipelines small = new Pipelines(folder, 128L << 20, false)) {
      assertThat(
              small.lines(
                  """
                  - {id: make, type: generate, count: 2}
                  - {id: wide, type: compute, columns: {%s}}
                  - {id: check, type: validate, rules: {%s}}
                  - {id: way, type: switch, cases: {%s}}
                  - {id: sum, type: group, columns: {%s}}
                  - {id: show, type: log, header: false}"""
                      .formatted(
                          each(1000, at -> "c" + at + ": n + " + at),
                          each(300, at -> "r" + at + ": c" + at + " > 0"),
                          each(300, at -> "k" + at + ": c" + at + " < 0"),
                          each(1000, at -> "c" + at + ": max(c" + at + ")"))))
          .containsExactly(each(1000, at -> String.valueOf(at + 2)).replace(", ", "|"));
    }
  }
}
