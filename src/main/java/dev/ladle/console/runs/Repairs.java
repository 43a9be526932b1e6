package dev.ladle.console.runs;

import dev.ladle.console.access.Workspace;
import dev.ladle.console.store.Slice;
import dev.ladle.run.Status;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds out which failures have been made good. */
@Singleton
@Transactional
public class Repairs {
  private static final int MOST_COMPARED = 1000;

  private final History history;

  Repairs(History history) {
    this.history = history;
  }

  /** By id, for those of the runs that failed. */
  public Map<String, Repair> of(Workspace workspace, List<RunSummary> runs) {
    List<RunSummary> failures = runs.stream().filter(run -> run.status() == Status.FAILED).toList();
    if (failures.isEmpty()) {
      return Map.of();
    }
    Map<String, List<RunSummary>> chains =
        RunEntity.<RunEntity>list(
                "firstRun in ?1 and retryOf is not null order by id",
                failures.stream().map(RunSummary::firstRun).distinct().toList())
            .stream()
            .map(RunEntity::summary)
            .collect(Collectors.groupingBy(RunSummary::firstRun));
    Map<String, Successes> successes = new HashMap<>();
    Map<String, Repair> repairs = new HashMap<>();
    for (RunSummary failed : failures) {
      List<RunSummary> retries =
          chains.getOrDefault(failed.firstRun(), List.of()).stream()
              .filter(run -> run.id().compareTo(failed.id()) > 0)
              .toList();
      Successes own =
          successes.computeIfAbsent(failed.definition(), name -> new Successes(workspace, name));
      repairs.put(failed.id(), Repair.of(failed, retries, () -> own.superseding(failed)));
    }
    return repairs;
  }

  /** One definition's successes, newest first, read only as far back as its failures need. */
  private final class Successes {
    private final Workspace workspace;
    private final History.Filter filter;
    private final List<RunSummary> read = new ArrayList<>();
    private @Nullable String cursor;
    private boolean ended;

    Successes(Workspace workspace, String definition) {
      this.workspace = workspace;
      filter = new History.Filter(definition, Status.SUCCEEDED, null, null);
    }

    Optional<RunSummary> superseding(RunSummary failed) {
      for (int index = 0; has(index) && read.get(index).id().compareTo(failed.id()) > 0; index++) {
        if (Repair.supersedes(read.get(index), failed)) {
          return Optional.of(read.get(index));
        }
      }
      return Optional.empty();
    }

    private boolean has(int index) {
      if (index == read.size() && !ended) {
        Slice<RunSummary> more = history.list(workspace, filter, cursor, 1 + 3 * read.size());
        read.addAll(more.items());
        cursor = more.next();
        ended = cursor == null || read.size() >= MOST_COMPARED;
      }
      return index < read.size();
    }
  }
}
