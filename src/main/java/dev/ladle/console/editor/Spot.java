package dev.ladle.console.editor;

import dev.ladle.console.text.Nodes;
import dev.ladle.yaml.Node;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What is selected in a definition, as in the page's URL: nothing, {@code tasks.2}, {@code
 * steps.0}, a task's own steps ({@code tasks.2.steps}) or one of those.
 */
record Spot(List<String> path) {
  static final Spot TOP = new Spot(List.of());

  private static final Pattern WRITTEN =
      Pattern.compile("steps\\.\\d{1,9}|(tasks|on-failure)\\.\\d{1,9}(\\.steps(\\.\\d{1,9})?)?");

  /** The nearest spot that the definition has. */
  static Spot in(Node.Mapping root, @Nullable String written) {
    Spot spot = written != null && WRITTEN.matcher(written).matches() ? of(written) : TOP;
    while (!spot.isTop() && !(Nodes.at(root, spot.form().path()) instanceof Node.Mapping)) {
      spot = spot.isStep() ? spot.canvas() : TOP;
    }
    return spot;
  }

  static Spot of(String written) {
    return written.isEmpty() ? TOP : new Spot(List.of(written.split("\\.")));
  }

  boolean isTop() {
    return path.isEmpty();
  }

  boolean isStep() {
    return path.size() > 1 && path.get(path.size() - 2).equals("steps");
  }

  /** The task that is, or holds, what is selected. */
  Optional<Spot> task() {
    return isTop() || path.get(0).equals("steps")
        ? Optional.empty()
        : Optional.of(new Spot(path.subList(0, 2)));
  }

  /** The spot whose picture is drawn: the top, or a task's own steps. */
  Spot canvas() {
    return path.size() > 2 ? new Spot(path.subList(0, 3)) : TOP;
  }

  /** The spot whose form is shown. A task's own steps have the task's. */
  Spot form() {
    return path.size() == 3 ? new Spot(path.subList(0, 2)) : this;
  }

  /** Its place in its list, for a step or task. */
  int index() {
    return Integer.parseInt(path.get(path.size() - 1));
  }

  Spot child(Object step) {
    return new Spot(Nodes.child(path, step.toString()));
  }

  @Override
  public String toString() {
    return String.join(".", path);
  }
}
