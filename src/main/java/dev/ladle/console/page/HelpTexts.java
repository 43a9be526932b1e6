package dev.ladle.console.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Translations of the labels and help that come from records. They are found by their English, so a
 * text that is new or reworded shows in English, never in an outdated translation.
 */
final class HelpTexts {
  /** Each entry of the file is three lines: English, Japanese, Chinese. Blank lines part them. */
  static final Map<String, List<String>> BY_ENGLISH = read();

  private HelpTexts() {}

  private static Map<String, List<String>> read() {
    try (InputStream file = HelpTexts.class.getResourceAsStream("/messages/options.txt")) {
      return Stream.of(new String(file.readAllBytes(), UTF_8).split("\\R\\R"))
          .map(entry -> entry.lines().toList())
          .collect(Collectors.toUnmodifiableMap(lines -> lines.get(0), lines -> lines));
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
