package dev.ladle.connection.http;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where the body of a successful answer goes.
 *
 * @param file null for memory
 * @param limit the most bytes taken
 * @param whole whether a longer body is an error, and not just cut short
 */
public record Destination(@Nullable Path file, long limit, boolean whole) {
  public static final Destination MEMORY = new Destination(null, 16L << 20, true);

  /** For an answer whose status is what matters. */
  public static final Destination START = new Destination(null, 64L << 10, false);

  public static Destination file(Path file) {
    return new Destination(file, 2048L << 20, true);
  }

  IOException tooLarge() {
    return new IOException(
        "the answer is larger than " + (limit >> 20) + " MB; ask for less at a time");
  }
}
