package dev.ladle.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The secret values of one run, to be masked in all that it shows or stores. */
public final class Secrets {
  public static final String MASK = "********";

  // Longest first, so that a secret which holds another is masked whole.
  private final Set<String> spellings =
      new java.util.concurrent.ConcurrentSkipListSet<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  /** Adds a secret, with the spellings that it takes in SQL, JSON and URLs. */
  public void add(@Nullable String secret) {
    if (secret == null || secret.isBlank()) {
      return;
    }
    String encoded = URLEncoder.encode(secret, UTF_8);
    String backslashed = secret.replace("\\", "\\\\");
    spellings.addAll(
        List.of(
            secret,
            secret.replace("'", "''"),
            backslashed.replace("'", "''"),
            backslashed.replace("\"", "\\\"").replace("\n", "\\n"),
            encoded,
            encoded.replace("+", "%20")));
  }

  /** The secrets that these texts hold. */
  public List<String> within(Collection<String> texts) {
    return spellings.stream()
        .filter(secret -> texts.stream().anyMatch(text -> text.contains(secret)))
        .toList();
  }

  public String mask(String text) {
    String masked = text;
    for (String spelling : spellings) {
      masked = masked.replace(spelling, MASK);
    }
    return masked;
  }
}
