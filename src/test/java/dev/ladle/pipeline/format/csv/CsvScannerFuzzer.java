package dev.ladle.pipeline.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.core.Failure;
import dev.ladle.pipeline.scan.CellReader;
import dev.ladle.pipeline.scan.Records;
import dev.ladle.pipeline.scan.TextWindow;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Holds the scanner to the rules of delimited text, written here in the plainest way. {@code
 * bench/fuzz} feeds it from Jazzer, and {@link CsvScannerTest} from a seed.
 */
public final class CsvScannerFuzzer {
  private static final List<String> DELIMITERS = List.of(",", ";", "\t", " ", "||", "、");
  private static final int FIRST_READ = 1 << 14;

  private CsvScannerFuzzer() {}

  /** Three bytes choose the dialect, the size of blocks, and where the first read ends. */
  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    if (input.length < 3) {
      return;
    }
    int choice = input[0] & 0xFF;
    String delimiter = DELIMITERS.get(choice % DELIMITERS.size());
    CsvScanner.Dialect dialect =
        new CsvScanner.Dialect(
            new Delimiter(delimiter),
            List.of(CsvFormat.Quote.values()).get(choice / 6 % 3),
            choice > 200 && !delimiter.equals(" "));
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.write(
        ("x".repeat(input[2] < 0 ? FIRST_READ + input[2] : input[2]) + "\n").getBytes(UTF_8));
    file.write(input, 3, input.length - 3);
    byte[] bytes = file.toByteArray();
    List<String> found = scanned(bytes, dialect, 1 + (input[1] & 7));
    List<String> expected;
    try {
      expected =
          new Rules(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString(), dialect)
              .records();
    } catch (CharacterCodingException other) {
      // Either fault may be met first.
      expected = found.size() == 1 && found.get(0).startsWith("!") ? found : List.of("!encoding");
    }
    if (!found.equals(expected)) {
      throw new AssertionError(
          dialect + " on " + Arrays.toString(input) + " gave " + found + ", not " + expected);
    }
  }

  private static List<String> scanned(byte[] bytes, CsvScanner.Dialect dialect, int most)
      throws IOException {
    List<String> records = new ArrayList<>();
    try (CsvScanner scanner =
        new CsvScanner(new TextWindow("f", new ByteArrayInputStream(bytes)), dialect)) {
      for (CellReader.Block block; (block = scanner.next(most)) != null; ) {
        Records found = block.scan();
        for (int record = 0; record < found.size(); record++) {
          records.add(shown(found.line(record), Arrays.asList(found.asText(record).values())));
        }
      }
      return records;
    } catch (CharacterCodingException other) {
      return List.of("!encoding");
    } catch (Failure broken) {
      return List.of("!" + broken.getMessage().replaceFirst(";.*", ""));
    }
  }

  private static String shown(long line, List<String> cells) {
    return line
        + ": "
        + cells.stream().map(cell -> cell == null ? "NULL" : "<" + cell + ">").toList();
  }

  private static final class Rules {
    private final String text;
    private final String delimiter;
    private final String quote;
    private final boolean padded;
    private int at;

    Rules(String text, CsvScanner.Dialect dialect) {
      this.text = text;
      delimiter = dialect.delimiter().text();
      quote =
          switch (dialect.quote()) {
            case DOUBLE -> "\"";
            case SINGLE -> "'";
            case NONE -> null;
          };
      padded = dialect.padded();
    }

    List<String> records() {
      List<String> records = new ArrayList<>();
      while (at < text.length()) {
        long line = (text.substring(0, at) + "x").lines().count();
        List<String> cells = new ArrayList<>();
        try {
          do {
            cells.add(cell(cells.isEmpty()));
          } while (take(delimiter));
        } catch (IllegalStateException broken) {
          return List.of("!f line " + line + ": " + broken.getMessage());
        }
        at += text.startsWith("\r\n", at) ? 2 : 1;
        records.add(shown(line, cells));
      }
      return records;
    }

    private String cell(boolean first) {
      int start = at;
      passPadding();
      if (quote != null && take(quote)) {
        return quoted();
      }
      at = padded && !first && at > start ? start + 1 : start;
      int from = at;
      while (!endsCell()) {
        at++;
      }
      return at == from ? null : text.substring(from, at);
    }

    private String quoted() {
      StringBuilder cell = new StringBuilder();
      while (!take(quote) || text.startsWith(quote, at)) {
        if (at == text.length()) {
          throw new IllegalStateException("a quote is never closed");
        }
        cell.append(text.charAt(at++));
      }
      passPadding();
      if (!endsCell()) {
        throw new IllegalStateException("text follows a closing quote");
      }
      return cell.toString();
    }

    private void passPadding() {
      while (padded && text.startsWith(" ", at)) {
        at++;
      }
    }

    private boolean endsCell() {
      return at == text.length()
          || text.startsWith(delimiter, at)
          || "\r\n".indexOf(text.charAt(at)) >= 0;
    }

    private boolean take(String wanted) {
      boolean found = text.startsWith(wanted, at);
      at += found ? wanted.length() : 0;
      return found;
    }
  }
}
