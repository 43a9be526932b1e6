package dev.ladle.console.runs;

import dev.ladle.console.access.Workspace;
import dev.ladle.core.Json;
import dev.ladle.run.Status;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hibernate.annotations.DynamicUpdate;
import org.jspecify.annotations.Nullable;

/** A row of {@code run}. */
@Entity
@Table(name = "run")
@DynamicUpdate
public class RunEntity extends PanacheEntityBase {
  /** The JSON in {@code variables}: what the run was launched with. */
  record Variables(Map<String, @Nullable String> shown, boolean fullRefresh) {}

  @Id String id;
  String workspace;
  String definition;
  long edition;

  @Enumerated(EnumType.STRING)
  Status status;

  @Enumerated(EnumType.STRING)
  RunSummary.Trigger cause;

  @Nullable String launchedBy;

  /** Unique: a digest of the idempotency key, the due time, or the run that is retried. */
  @Nullable String launchKey;

  String firstRun;
  @Nullable String retryOf;
  String zone;
  Instant baseTime;
  Instant created;
  @Nullable Instant started;
  @Nullable Instant ended;
  @Nullable String error;
  String variables;
  String taskIds;

  /** A {@link DateRange} as JSON, if the run puts one in the place of a loop's own. */
  @Nullable String dateRange;

  /** A {@link Redo} as JSON. */
  @Nullable String redo;

  /** {@link RunSecrets}, encrypted. */
  String secrets;

  /** The {@link Presence} of the console that works on it, or last did. */
  @Nullable String owner;

  /** Whether it starts only when its definition's earlier runs have ended. */
  boolean waits;

  boolean cancelling;

  /** How many of the journal's events the tables show. */
  long recorded;

  int badRows;

  static Optional<RunEntity> in(Workspace workspace, String id) {
    return RunEntity.<RunEntity>findByIdOptional(id)
        .filter(run -> run.workspace.equals(workspace.name()));
  }

  boolean isFullRefresh() {
    return Json.read(variables, Variables.class).fullRefresh();
  }

  Redo redo() {
    return redo == null ? new Redo(null, false) : Json.read(redo, Redo.class);
  }

  boolean hasCarried(Instant ended) {
    return RunSummary.hasCarried(retryOf, created, ended);
  }

  RunSummary summary() {
    return new RunSummary(
        id,
        workspace,
        definition,
        status,
        cause,
        launchedBy,
        baseTime,
        created,
        started,
        ended,
        error,
        Json.read(variables, Variables.class).shown(),
        retryOf,
        firstRun,
        edition,
        List.of(Json.read(taskIds, String[].class)),
        cancelling && !status.isFinal(),
        dateRange == null ? null : Json.read(dateRange, DateRange.class));
  }
}
