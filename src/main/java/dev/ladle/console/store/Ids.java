package dev.ladle.console.store;

import java.security.SecureRandom;
import java.time.Instant;

/** Ids of 20 letters and digits that sort by the time at which they were made. */
public final class Ids {
  /** Sorts after every id. */
  public static final String END = "z";

  private static final SecureRandom RANDOM = new SecureRandom();
  private static long millis;
  private static long count;

  private Ids() {}

  public static synchronized String next(Instant now) {
    if (now.toEpochMilli() == millis) {
      count++;
    } else {
      millis = now.toEpochMilli();
      count = RANDOM.nextLong(1L << 49);
    }
    return digits(millis) + digits(count);
  }

  /** Sorts after every id made before this time, and before all others. */
  public static String firstAt(Instant time) {
    return digits(Math.max(0, time.toEpochMilli()));
  }

  private static String digits(long number) {
    String digits = Long.toString(number, 32);
    return "0".repeat(Math.max(0, 10 - digits.length())) + digits;
  }
}
