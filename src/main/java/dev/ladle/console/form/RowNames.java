package dev.ladle.console.form;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which entry of a map each of a form's rows stands for, and which name it gets. A row whose name
 * is blank, or another's, goes on under the one that it had.
 */
final class RowNames {
  private final List<@Nullable String> origins = new ArrayList<>();
  private final List<@Nullable String> names;

  /**
   * @param written the map's keys
   * @param indexes each row's place when the form was drawn
   * @param typed each row's name; null for one that was emptied altogether
   */
  RowNames(List<String> written, List<Integer> indexes, List<@Nullable String> typed) {
    // Once rows have been moved or removed, their names say more than their places.
    boolean inPlace =
        IntStream.range(0, indexes.size()).allMatch(row -> indexes.get(row) == row)
            && typed.stream().limit(written.size()).allMatch(Objects::nonNull)
            && IntStream.range(written.size(), typed.size())
                .noneMatch(row -> isWrittenFirstAt(row, written, typed));
    for (int row = 0; row < typed.size(); row++) {
      int index = indexes.get(row);
      String own = typed.get(row) != null && index < written.size() ? written.get(index) : null;
      origins.add(
          inPlace
              ? own
              : isWrittenFirstAt(row, written, typed)
                  ? typed.get(row)
                  : typed.contains(own) ? null : own);
    }
    names = new ArrayList<>(typed);
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int row = 0; row < names.size(); row++) {
        if (mustYield(row)) {
          names.set(row, origins.get(row));
          changed = true;
        }
      }
    }
  }

  private static boolean isWrittenFirstAt(
      int row, List<String> written, List<@Nullable String> typed) {
    String name = typed.get(row);
    return name != null && written.contains(name) && typed.indexOf(name) == row;
  }

  private boolean mustYield(int row) {
    String name = names.get(row);
    if (name == null || name.equals(origins.get(row))) {
      return false;
    }
    int holder = origins.indexOf(name);
    return name.isBlank()
        || names.indexOf(name) < row
        || (holder >= 0 && name.equals(names.get(holder)));
  }

  /** The key under which the row was written; null for a new one. */
  @Nullable String origin(int row) {
    return origins.get(row);
  }

  /** Null if the row cannot be written yet. */
  @Nullable String name(int row) {
    return names.get(row);
  }
}
