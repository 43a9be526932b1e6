package dev.ladle.core;

import java.util.List;
import java.util.Locale;

/** Counts of bytes, for people. */
public final class Sizes {
  private static final List<String> UNITS = List.of("KB", "MB", "GB", "TB");

  private Sizes() {}

  public static String of(long bytes) {
    int power = Math.min(UNITS.size(), (String.valueOf(bytes).length() - 1) / 3);
    return power == 0
        ? bytes + " B"
        : String.format(
            Locale.ROOT, "%.1f %s", bytes / Math.pow(1000, power), UNITS.get(power - 1));
  }
}
