package dev.ladle.console.monitor;

import dev.ladle.console.page.Link;
import dev.ladle.console.store.Store;
import dev.ladle.run.BadRow;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tabs beside a run's progress. Only the open one's content is read.
 *
 * @param tasks those that the log can be filtered by
 * @param filter the log's filter as a query, for the routes that give its lines
 */
public record SidePanel(
    String open,
    Link here,
    RunQuery query,
    List<String> tasks,
    String filter,
    int badRowCount,
    List<BadRow> badRows,
    List<Source> sources) {
  private static final int MOST_CELL_CHARACTERS = 300;

  /** A definition as it ran. */
  public record Source(String name, int revision, String yaml) {}

  static SidePanel of(
      RunTree tree, RunTree.@Nullable Work shown, RunQuery query, Link here, int badRowCount) {
    String open =
        Stream.of("bad", "definition")
            .filter(tab -> tab.equals(query.tab()))
            .findFirst()
            .orElse("log");
    String task = query.filter().task();
    return new SidePanel(
        open,
        here,
        query,
        Stream.concat(tree.run.taskIds().stream(), Stream.ofNullable(task)).distinct().toList(),
        query.filtering("").toString(),
        badRowCount,
        open.equals("bad") ? tree.stores.history().badRows(tree.run) : List.of(),
        open.equals("definition") ? asRun(tree, shown) : List.of());
  }

  /** Work that a retry carried over ran by the revisions of an earlier run. */
  private static List<Source> asRun(RunTree tree, RunTree.@Nullable Work shown) {
    RunTree origin = shown == null ? tree : tree.originOf(shown);
    return shown == null || origin.run.equals(tree.run)
        ? sources(tree, shown)
        : sources(origin, origin.find(shown.visit().visit()).orElse(null));
  }

  /**
   * The run's own definition, then those on the way to the chosen task, then the one that it uses.
   */
  private static List<Source> sources(RunTree tree, RunTree.@Nullable Work shown) {
    Deque<RunTree.Text> texts = new ArrayDeque<>();
    for (RunTree.Work work = shown; work != null; work = work.job().caller()) {
      Optional.ofNullable(tree.used(work)).ifPresent(texts::addFirst);
    }
    Optional.ofNullable(tree.top.text()).ifPresent(texts::addFirst);
    return texts.stream()
        .map(text -> new Source(text.name(), text.revision(), text.yaml()))
        .distinct()
        .toList();
  }

  public String tab(String name) {
    return here.with("tab", name.equals("log") ? null : name).toString();
  }

  public boolean full() {
    return badRowCount >= BadRow.MOST_KEPT;
  }

  public String shortened(String cell) {
    return Store.fit(cell, MOST_CELL_CHARACTERS);
  }
}
