package dev.ladle.yaml;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gathers problems, so that one reading reports them all. */
public final class Problems {
  private final Set<Problem> found = new LinkedHashSet<>();
  private int count;

  public void add(Position position, String message) {
    add(new Problem(position, message));
  }

  public void add(Problem problem) {
    found.add(problem);
    count++;
  }

  public boolean isEmpty() {
    return found.isEmpty();
  }

  /** How often a problem was added; compare it before and after a check. */
  public int count() {
    return count;
  }

  /** Each problem once, by file and line. */
  public List<Problem> list() {
    return found.stream()
        .sorted(
            Comparator.comparing((Problem each) -> each.position().file())
                .thenComparingInt(each -> each.position().line()))
        .toList();
  }

  public void throwIfAny() {
    if (!isEmpty()) {
      throw new InvalidDefinition(list());
    }
  }
}
