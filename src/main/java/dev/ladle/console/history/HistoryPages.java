package dev.ladle.console.history;

import dev.ladle.catalog.Library;
import dev.ladle.console.Refusal;
import dev.ladle.console.access.Needs;
import dev.ladle.console.access.Role;
import dev.ladle.console.access.Visit;
import dev.ladle.console.access.Workspace;
import dev.ladle.console.definitions.WorkspaceDefinitions;
import dev.ladle.console.monitor.Statuses;
import dev.ladle.console.page.Link;
import dev.ladle.console.page.Page;
import dev.ladle.console.page.Trail;
import dev.ladle.console.runs.History;
import dev.ladle.console.runs.Overview;
import dev.ladle.console.runs.RunSummary;
import dev.ladle.console.store.Slice;
import dev.ladle.console.store.Store;
import dev.ladle.console.text.Nodes;
import dev.ladle.job.Definition;
import dev.ladle.job.TaskEntry;
import dev.ladle.run.Place;
import dev.ladle.run.Status;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Clock;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A workspace's runs as a list, one definition's as a grid, and a date loop's as a calendar. */
@Path("/w/{workspace}/runs")
@Produces(MediaType.TEXT_HTML)
@Needs(Role.VIEWER)
public class HistoryPages {
  private static final int PAGE = 30;

  /**
   * The definition that a page is about.
   *
   * @param loops its tasks that loop over dates
   * @param calendar the one whose calendar is open
   */
  public record Subject(
      String name, boolean exists, List<String> loops, @Nullable String calendar) {}

  /** One page of runs. */
  public record Listing(
      List<RunSummary> runs,
      @Nullable TaskGrid grid,
      @Nullable String previous,
      @Nullable String next,
      Link here) {
    public boolean busy() {
      return runs.stream().anyMatch(run -> !run.status().isFinal());
    }

    public String shortened(String error) {
      return Store.fit(error, 200);
    }
  }

  @CheckedTemplate(basePath = "history")
  static final class Templates {
    private Templates() {}

    static native TemplateInstance runs(
        @Nullable Subject subject,
        HistoryQuery query,
        List<String> names,
        List<Status> statuses,
        Listing listing);

    static native TemplateInstance calendar(Subject subject, DayCalendar calendar);
  }

  private final Visit visit;
  private final Page page;
  private final History history;
  private final Overview overview;
  private final WorkspaceDefinitions definitions;
  private final Clock clock;

  HistoryPages(
      Visit visit,
      Page page,
      History history,
      Overview overview,
      WorkspaceDefinitions definitions,
      Clock clock) {
    this.visit = visit;
    this.page = page;
    this.history = history;
    this.overview = overview;
    this.definitions = definitions;
    this.clock = clock;
  }

  @GET
  public TemplateInstance show(@BeanParam HistoryQuery query) {
    String name = query.name();
    if (name == null) {
      return runs(null, query);
    }
    Definition job =
        new Library(
                definitions.source(visit.workspace(), WorkspaceDefinitions.LATEST, Map.of()), null)
            .draft(name);
    List<String> loops =
        job == null
            ? List.of()
            : job.tasks().stream()
                .filter(task -> "dates".equals(Nodes.textOf(task.node().get("loop"), "type")))
                .map(TaskEntry::id)
                .toList();
    Subject subject = new Subject(name, job != null, loops, query.calendar());
    if (query.calendar() == null) {
      return runs(subject, query);
    } else if (job == null || !loops.contains(query.calendar())) {
      throw Refusal.missing(
          "task '%s' that loops over dates in '%s'".formatted(query.calendar(), name));
    }
    return Templates.calendar(subject, calendar(job, job.task(query.calendar()), query));
  }

  private TemplateInstance runs(@Nullable Subject subject, HistoryQuery query) {
    Workspace workspace = visit.workspace();
    Trail trail = new Trail(query.on(visit.base() + "/runs"), "after");
    Slice<RunSummary> found =
        history.list(workspace, query.filter(workspace.zone()), trail.cursor(), PAGE);
    List<RunSummary> runs = found.items();
    TaskGrid grid =
        subject == null || runs.isEmpty()
            ? null
            : TaskGrid.of(
                runs, overview.lastVisits(runs, Place.RUN), clock.instant(), visit.base());
    List<String> names =
        Stream.concat(definitions.names(workspace).stream(), Stream.ofNullable(query.name()))
            .distinct()
            .toList();
    return Templates.runs(
        subject,
        query,
        names,
        Statuses.ALL,
        new Listing(runs, grid, trail.previous(), trail.next(found.next()), trail.link()));
  }

  private DayCalendar calendar(Definition job, TaskEntry task, HistoryQuery query) {
    Workspace workspace = visit.workspace();
    ZonedDateTime now = clock.instant().atZone(workspace.zone());
    Optional<LocalDate> first = overview.outermostDay(workspace, job.name(), task.id(), false);
    DueDays due =
        DueDays.of(job, task, now)
            .map(days -> first.map(days::since).orElse(days))
            .or(
                () ->
                    first.flatMap(
                        from ->
                            overview
                                .outermostDay(workspace, job.name(), task.id(), true)
                                .map(
                                    to ->
                                        new DueDays(
                                            from,
                                            to,
                                            task.loopNode().get("every") == null
                                                ? null
                                                : Set.of()))))
            .orElse(null);
    YearMonth start = query.firstMonth().orElseGet(() -> opening(due, now.toLocalDate()));
    Map<LocalDate, History.Day> reached =
        history
            .calendar(
                workspace,
                job.name(),
                task.id(),
                start.atDay(1),
                start.plusMonths(DayCalendar.MONTHS - 1).atEndOfMonth())
            .stream()
            .collect(Collectors.toMap(History.Day::day, day -> day));
    Link link =
        Link.to(visit.base() + "/runs").with("definition", job.name()).with("calendar", task.id());
    return DayCalendar.of(
        job.name(),
        task.id(),
        link,
        start,
        new DayCalendar.Known(reached, due),
        query.picked(),
        Locale.forLanguageTag(page.language()));
  }

  /** The months that end with the loop's last day, or start with its first if it is shorter. */
  private static YearMonth opening(@Nullable DueDays due, LocalDate today) {
    YearMonth latest =
        YearMonth.from(due == null ? today : due.last()).minusMonths(DayCalendar.MONTHS - 1);
    return due == null ? latest : Collections.max(List.of(latest, YearMonth.from(due.first())));
  }
}
