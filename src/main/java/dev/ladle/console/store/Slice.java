package dev.ladle.console.store;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list that is too long to load.
 *
 * @param next the cursor that asks for what follows; null at the end
 */
public record Slice<T>(List<T> items, @Nullable String next) {
  /** From a query that asked for one item more than {@code size}, to learn whether more follow. */
  public static <T> Slice<T> of(List<T> found, int size, Function<T, String> cursor) {
    return found.size() <= size
        ? new Slice<>(found, null)
        : new Slice<>(List.copyOf(found.subList(0, size)), cursor.apply(found.get(size - 1)));
  }
}
