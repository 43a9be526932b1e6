package dev.ladle.console.editor;

import dev.ladle.console.access.Actor;
import dev.ladle.console.access.Workspace;
import dev.ladle.console.page.IterationTable;
import dev.ladle.console.page.Language;
import dev.ladle.console.runs.Engine;
import dev.ladle.console.runs.Engines;
import dev.ladle.console.text.Nodes;
import dev.ladle.core.Cancellation;
import dev.ladle.core.Cancelled;
import dev.ladle.core.Failure;
import dev.ladle.core.Sizes;
import dev.ladle.core.Threads;
import dev.ladle.job.Definition;
import dev.ladle.job.Launch;
import dev.ladle.job.Previews;
import dev.ladle.job.TaskEntry;
import dev.ladle.yaml.InvalidDefinition;
import dev.ladle.yaml.Node;
import dev.ladle.yaml.Problem;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Previews of drafts and of saved definitions, which write nothing and have a time limit. */
@Singleton
class Sampler {
  private static final int MOST_SECONDS = 30;
  private static final int ROWS = 50;

  /** Whose preview it is, of what, and with which values. */
  record Request(
      Actor actor,
      String name,
      Map<String, String> variables,
      Language language,
      Cancellation cancellation) {
    Request(Actor actor, String name, Map<String, String> variables, Language language) {
      this(actor, name, variables, language, new Cancellation());
    }

    Workspace workspace() {
      return actor.workspace();
    }
  }

  /** By workspace, user and definition: the preview that the next one makes pointless. */
  private final Map<List<String>, Cancellation> showing = new ConcurrentHashMap<>();

  private final Engines engines;
  private final Clock clock;

  Sampler(Engines engines, Clock clock) {
    this.engines = engines;
    this.clock = clock;
  }

  /** A sample's lines are not the user's, so its problems are told without them. */
  static String withoutLines(Failure failure) {
    return failure instanceof InvalidDefinition invalid
        ? invalid.problems().stream().map(Problem::message).collect(Collectors.joining("\n"))
        : failure.getMessage();
  }

  /**
   * The data tab for a draft's selection.
   *
   * @param confirmed whether it may ask other systems
   */
  Sampled show(Request request, Draft draft, boolean confirmed, int first, int open) {
    Spot selected = draft.selected();
    if (selected.isTop()) {
      return Sampled.NOT_ASKED;
    }
    Sample sample =
        selected.isStep() ? Sample.ofStep(draft, request.language()) : Sample.ofLoop(draft);
    if (!confirmed && Sample.reachesOut(sample.root())) {
      return unasked(request, sample, selected.isStep());
    }
    List<String> viewer =
        List.of(request.workspace().name(), request.actor().name(), request.name());
    Optional.ofNullable(showing.put(viewer, request.cancellation()))
        .ifPresent(Cancellation::cancel);
    try {
      return selected.isStep()
          ? rows(request, draft, sample)
          : iterations(request, draft, sample, first, open);
    } catch (Failure failure) {
      return new Sampled(withoutLines(failure), null, null, false, null);
    } finally {
      showing.remove(viewer, request.cancellation());
    }
  }

  private Sampled unasked(Request request, Sample sample, boolean step) {
    try {
      OptionalLong bytes =
          run(
              request,
              sample,
              (previews, engine) ->
                  step
                      ? previews.bytesOfSteps()
                      : previews.bytesOfLoop(String.valueOf(sample.task())));
      return bytes.isEmpty()
          ? Sampled.NOT_ASKED
          : new Sampled("", null, null, false, Sizes.of(bytes.getAsLong()));
    } catch (Failure unfinished) {
      // Preview says what is wrong.
      return Sampled.NOT_ASKED;
    }
  }

  /** The draft with its selected step's options guessed from the step's files. */
  Draft guess(Request request, Draft draft) {
    Node.Mapping step = draft.values(request.language());
    if (!Guessing.fits(step) || Nodes.textOf(step, "path").isBlank()) {
      throw new Failure(request.language().text("editor_guess_needs_path"));
    }
    Sample sample =
        Sample.ofSteps(draft, List.of(step.only(List.of("id", "type", "path", "connection"))));
    return draft.with(
        run(
            request,
            sample,
            (previews, engine) -> Guessing.complete(step, sample.task(), previews)),
        request.language());
  }

  /** Previews a whole definition, which must be sound. */
  <T> T whole(Request request, String text, ZonedDateTime base, Function<Previews, T> preview) {
    try (Engine engine = engines.forPreview(request.workspace(), Map.of(request.name(), text))) {
      return limited(request, engine, engine.library().load(request.name()), base, preview);
    }
  }

  private Sampled rows(Request request, Draft draft, Sample sample) {
    String step = Nodes.textOf(draft.values(request.language()), "id");
    return run(
        request,
        sample,
        (previews, engine) ->
            new Sampled(
                "",
                null,
                previews.step(engine.executor(), sample.task(), step, 1, ROWS),
                previews.definition().tasks().get(0).loop() != null,
                null));
  }

  private Sampled iterations(Request request, Draft draft, Sample sample, int first, int open) {
    String task = String.valueOf(sample.task());
    IntFunction<List<Previews.Field>> fields =
        index -> run(request, Sample.ofTask(draft), (whole, engine) -> whole.fields(task, index));
    IterationTable table =
        run(
            request,
            sample,
            (previews, engine) ->
                new Paging(task, first, open).table(previews, fields, request.language()));
    return new Sampled("", table, null, false, null);
  }

  private <T> T run(Request request, Sample sample, BiFunction<Previews, Engine, T> preview) {
    String text = sample.text(request.variables().keySet());
    try (Engine engine = engines.forPreview(request.workspace(), Map.of(request.name(), text))) {
      Definition definition = engine.library().draft(request.name());
      if (definition == null
          || definition.tasks().isEmpty()
          || lostItsLoop(definition.tasks().get(0))) {
        throw new InvalidDefinition(engine.library().check(request.name()));
      }
      ZonedDateTime now = clock.instant().atZone(request.workspace().zone());
      return limited(request, engine, definition, now, previews -> preview.apply(previews, engine));
    }
  }

  private static boolean lostItsLoop(TaskEntry task) {
    return task.loop() == null && !Nodes.isBlank(task.node().get("loop"));
  }

  private static <T> T limited(
      Request request,
      Engine engine,
      Definition definition,
      ZonedDateTime base,
      Function<Previews, T> preview) {
    Cancellation cancellation = request.cancellation();
    Future<?> limit =
        Threads.timer().schedule(cancellation::cancel, MOST_SECONDS, TimeUnit.SECONDS);
    try {
      Launch launch = new Launch(request.variables(), base);
      return preview.apply(
          new Previews(definition, engine.library(), engine.host(), launch, cancellation));
    } catch (Failure | Cancelled stopped) {
      throw new Failure(
          cancellation.isCancelled()
              ? request.language().text("editor_too_slow", MOST_SECONDS)
              : engine
                  .host()
                  .secrets()
                  .mask(stopped instanceof Failure failure ? withoutLines(failure) : ""),
          stopped);
    } finally {
      limit.cancel(false);
    }
  }
}
