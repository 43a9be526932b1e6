package dev.ladle.pipeline.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.core.Cancellation;
import dev.ladle.pipeline.format.PlainGrammar.Check;
import dev.ladle.pipeline.format.PlainGrammar.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlainCsvTest {
  private static final Check TEXT = new Check(Rule.TEXT, 0, 0);
  private static final Check NUMBER = new Check(Rule.NUMBER, 3, 2);

  @TempDir Path folder;
  private final Random random = new Random(11);

  /** Cells a few slips away from good ones are plain just when the oracle says so. */
  private void agrees(Check check, String alphabet, Predicate<String> oracle, String... seeds) {
    PlainAutomaton automaton =
        new PlainAutomaton(new PlainGrammar(List.of(TEXT, check), (byte) ',', false), 1 << 26);
    for (int round = 0; round < 20_000; round++) {
      StringBuilder cell = new StringBuilder(seeds[random.nextInt(seeds.length)]);
      for (int slips = random.nextInt(3); slips > 0 && cell.length() > 1; slips--) {
        int at = random.nextInt(cell.length());
        String slip = String.valueOf(alphabet.charAt(random.nextInt(alphabet.length())));
        switch (random.nextInt(5)) {
          case 0 -> cell.insert(at, slip);
          case 1 -> cell.deleteCharAt(at);
          default -> cell.replace(at, at + 1, slip);
        }
      }
      byte[] line =
          (random.nextBoolean() ? "a," + cell + "\n" : "a,\"" + cell + "\"\n").getBytes(ISO_8859_1);
      assertThat(automaton.records(line, line.length) == line.length)
          .as(cell.toString())
          .isEqualTo(oracle.test(cell.toString()));
    }
  }

  private static boolean parses(Runnable parse) {
    try {
      parse.run();
      return true;
    } catch (DateTimeParseException wrong) {
      return false;
    }
  }

  @Test
  void aPlainNumberHasNoPaddingAndFitsItsType() {
    agrees(
        NUMBER,
        "0019-.+e ",
        cell -> cell.matches("(?!-0$)-?(0|[1-9]\\d{0,2})(\\.\\d{1,2})?"),
        "0",
        "-0.50",
        "123.45",
        "-12");
  }

  @Test
  void aPlainDateOrTimeIsARealOne() {
    agrees(
        new Check(Rule.DATE, 0, 0),
        "0123456789-/",
        cell ->
            cell.matches("(?!00)\\d{4}-.*")
                && parses(() -> assertThat(LocalDate.parse(cell)).isNotNull()),
        "2024-02-29",
        "1900-02-28",
        "2000-02-29",
        "0100-12-31",
        "2023-04-30");
    agrees(
        new Check(Rule.TIMESTAMP, 0, 0),
        "0123456789:. T",
        cell ->
            cell.matches("(?!00)\\d{4}.{6}[ T]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?")
                && parses(
                    () -> assertThat(LocalDateTime.parse(cell.replace(' ', 'T'))).isNotNull()),
        "2024-02-29 23:59:59",
        "2023-10-31T20:00:00.123456",
        "2023-01-01 00:50:05.5");
  }

  @Test
  void aPlainBooleanIsTrueOrFalse() {
    agrees(
        new Check(Rule.BOOLEAN, 0, 0),
        "tTeEf1",
        cell -> cell.matches("(?i)true|false"),
        "true",
        "FALSE");
  }

  @Test
  void plainTextIsUtf8() {
    agrees(
        TEXT,
        "a\0\u0080\u008f\u0090\u009f\u00a0\u00bf\u00c1\u00c2\u00e0\u00ed\u00ef\u00f0\u00f4\u00f5",
        cell -> {
          byte[] bytes = cell.getBytes(ISO_8859_1);
          return !cell.contains("\0")
              && Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes);
        },
        new String("é東😀".getBytes(UTF_8), ISO_8859_1));
  }

  private boolean isPlain(String rows) throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), rows);
    return PlainCsv.isPlain(file, List.of(NUMBER, TEXT), (byte) ',', new Cancellation());
  }

  @Test
  void oneOddLineIsFoundWhereverItIs() throws IOException {
    for (int round = 0; round < 40; round++) {
      String end = random.nextBoolean() ? "\n" : "\r\n";
      String line = (random.nextBoolean() ? "1.5,plain" : "2,\"a" + end + "3,\"\"b\"") + end;
      int count = round == 0 ? 2_000_000 : random.nextInt(150_000);
      int place = random.nextInt(count + 1);
      String before = "n,t" + end + line.repeat(place);
      String after = line.repeat(count - place) + (random.nextBoolean() ? "4,last" : "");
      String odd =
          List.of("1.234,a", "1", "1,a,b", ", ", "1,a\"", "1,\"a\"b", "1,a\rb").get(round % 7);
      assertThat(isPlain(before + end + after)).isTrue();
      assertThat(isPlain(before + odd + end + after)).as(odd + " at " + place).isFalse();
    }
  }

  @Test
  void anUnclosedQuoteOrAnOverlongRecordIsNotPlain() throws IOException {
    assertThat(isPlain("n,t\n1,\"a\n")).isFalse();
    assertThat(isPlain("n,t\n1,\"" + "a\n".repeat(300_000) + "\"\n")).isFalse();
  }
}
