package dev.ladle.console.history;

import dev.ladle.core.Failure;
import dev.ladle.job.Definition;
import dev.ladle.job.TaskEntry;
import dev.ladle.loop.DatesLoop;
import dev.ladle.loop.Loop;
import dev.ladle.loop.LoopPolicy;
import dev.ladle.loop.LoopSources;
import dev.ladle.loop.LoopTable;
import dev.ladle.variable.Amount;
import dev.ladle.variable.Declarations;
import dev.ladle.variable.Options;
import dev.ladle.variable.Scope;
import dev.ladle.variable.Variable;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The days that a date loop is meant to have loaded.
 *
 * @param only for a loop whose step is longer than a day, the days that it would visit now
 */
record DueDays(LocalDate first, LocalDate last, @Nullable Set<LocalDate> only) {
  /**
   * Those that it would visit if launched now; empty if that needs values from a launch or a run.
   */
  static Optional<DueDays> of(Definition job, TaskEntry task, ZonedDateTime now) {
    try {
      Scope scope = defaults(job, now);
      Amount every =
          ((DatesLoop) Options.expand(task.loopNode(), Loop.class, LoopPolicy.KEYS, scope)).every();
      try (LoopTable table = task.table(scope, LoopSources.NONE)) {
        java.util.function.IntFunction<LocalDate> days =
            index ->
                dev.ladle.loop.Slot.parse(Objects.requireNonNull(table.days()).apply(index)).day();
        List<LocalDate> ends =
            Stream.of(days.apply(0), days.apply(table.size() - 1)).sorted().toList();
        boolean daily =
            every.unit().getDuration().multipliedBy(every.count()).compareTo(Duration.ofDays(1))
                <= 0;
        return Optional.of(
            new DueDays(
                ends.get(0),
                ends.get(1),
                daily
                    ? null
                    : IntStream.range(0, table.size()).mapToObj(days).collect(Collectors.toSet())));
      }
    } catch (Failure unknown) {
      return Optional.empty();
    }
  }

  /** The variables that need no value from a launch. */
  private static Scope defaults(Definition job, ZonedDateTime now) {
    Map<String, Variable> optional = new LinkedHashMap<>(job.header().variables());
    optional.values().removeIf(Variable::required);
    return new Declarations(optional, job.header().zone()).launch(Map.of(), now);
  }

  /** A window that moves with the date leaves earlier days behind, and those were due too. */
  DueDays since(LocalDate reached) {
    return reached.isBefore(first) ? new DueDays(reached, last, only) : this;
  }

  boolean includes(LocalDate day) {
    return only == null ? !day.isBefore(first) && !day.isAfter(last) : only.contains(day);
  }
}
