package dev.ladle.console.monitor;

import dev.ladle.console.page.IterationTable;
import dev.ladle.console.page.Link;
import dev.ladle.console.page.Trail;
import dev.ladle.console.runs.RunSummary;
import dev.ladle.console.runs.TaskVisit;
import dev.ladle.console.store.Slice;
import dev.ladle.run.Report;
import dev.ladle.run.RetryPlan;
import dev.ladle.run.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a retry would run.
 *
 * @param unreached the tasks that the run never came to
 */
public record RetryView(RunSummary run, List<Again> again, List<String> unreached) {
  private static final List<Status> UNSUCCESSFUL =
      List.of(Status.FAILED, Status.CANCELLED, Status.SKIPPED);

  /** A task that runs again, with the iterations of its loop that do. */
  public record Again(String task, @Nullable TaskVisit visit, @Nullable IterationTable table) {}

  /**
   * @param ran the run whose work is taken over: this one, unless it never started
   * @param query its visit and trail say which table is not on its first page
   */
  static RetryView of(
      RunSummary run, RunTree ran, List<RetryPlan.Again> plan, RunQuery query, String base) {
    Choices choices = new Choices(Link.to(base + "/runs/" + ran.run.id()));
    List<Again> again = new ArrayList<>();
    for (RetryPlan.Again each : plan) {
      RunTree.Work work = ran.find(each.visit()).orElse(null);
      Link page =
          Link.to(base + "/runs/" + run.id() + "/retry")
              .with("visit", each.visit())
              .with("after", Objects.equals(query.visit(), each.visit()) ? query.after() : null);
      IterationTable table =
          work == null || each.iterations() == null
              ? null
              : table(ran, work, each.iterations(), new Trail(page, "after"), choices);
      again.add(new Again(each.task(), work == null ? null : work.visit(), table));
    }
    return new RetryView(
        run,
        again,
        ran.top.tasks().stream().filter(id -> !ran.lastVisits(ran.top).containsKey(id)).toList());
  }

  private static IterationTable table(
      RunTree ran, RunTree.Work loop, int total, Trail trail, Choices choices) {
    int after = Slice.number(trail.cursor(), 0);
    Slice<Report.IterationReport> page =
        Slice.of(
            UNSUCCESSFUL.stream()
                .filter(status -> RunTree.count(loop.visit(), status) > 0)
                .flatMap(
                    status ->
                        ran.iterations(loop, status, after, LoopView.PAGE + 1).items().stream())
                .sorted(Comparator.comparingInt(Report.IterationReport::index))
                .toList(),
            LoopView.PAGE,
            each -> String.valueOf(each.index()));
    List<IterationTable.Line> lines =
        page.items().stream()
            .map(
                each ->
                    LoopView.line(
                        ran,
                        each,
                        choices.of(new RunTree.Work(loop.job(), loop.visit(), each)),
                        false))
            .toList();
    return new IterationTable(
        LoopView.names(page.items()), lines, total, trail.previous(), trail.next(page.next()));
  }
}
