package dev.ladle.pipeline.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.ladle.testing.RandomValues;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CsvScannerTest {
  private static final List<String> PIECES =
      List.of(
          "a",
          "tea",
          ",",
          ",",
          ";",
          "\t",
          " ",
          "||",
          "|",
          "、",
          "。",
          "\n",
          "\n",
          "\r\n",
          "\r",
          "\0",
          "\uFFFF",
          "\"a,\n\"\"b\"",
          ",\"\",",
          "\n\"x\r\"\n",
          ", 'y' ,");

  @Test
  void anyTextGivesTheCellsLinesAndErrorsThatTheRulesSay() {
    Random random = new Random(15);
    for (int round = 0; round < 5_000; round++) {
      StringBuilder text = new StringBuilder("...");
      for (int piece = random.nextInt(60); piece > 0; piece--) {
        text.append(random.nextInt(60) == 0 ? "\"" : RandomValues.pick(PIECES, random));
      }
      byte[] input = text.toString().getBytes(UTF_8);
      for (int at : new int[] {0, 1, 2, round % 20 == 0 ? random.nextInt(input.length) : 0}) {
        input[at] = (byte) random.nextInt(256);
      }
      assertThatCode(() -> CsvScannerFuzzer.fuzzerTestOneInput(input)).doesNotThrowAnyException();
    }
  }
}
