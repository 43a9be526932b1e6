package dev.ladle.console.runs;

import dev.ladle.catalog.ConnectionTypes;
import dev.ladle.catalog.Library;
import dev.ladle.catalog.StepTypes;
import dev.ladle.connection.Connections;
import dev.ladle.connection.file.LocalFiles;
import dev.ladle.console.Settings;
import dev.ladle.console.access.Workspace;
import dev.ladle.console.connections.WorkspaceConnections;
import dev.ladle.console.definitions.WorkspaceDefinitions;
import dev.ladle.console.store.Keys;
import dev.ladle.console.store.Presence;
import dev.ladle.core.Secrets;
import dev.ladle.pipeline.Host;
import dev.ladle.pipeline.sql.SqlEngine;
import dev.ladle.remote.Children;
import dev.ladle.remote.Courier;
import dev.ladle.remote.InTurn;
import dev.ladle.remote.RemoteExecutor;
import dev.ladle.temporal.Cluster;
import dev.ladle.temporal.TemporalCourier;
import dev.ladle.yaml.Expansion;
import dev.ladle.yaml.Node;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;

/** Decides where pipelines run, with how much memory, and what they can reach. */
@Singleton
public class Engines {
  /** The console's own DuckDB only reads result rows for loops. */
  private static final long OWN_SQL_MEMORY = 96L << 20;

  /** Previews have children of their own, besides the runs'. */
  private static final int MOST_PREVIEWS = 2;

  private final Settings settings;
  private final Presence presence;
  private final WorkspaceDefinitions definitions;
  private final WorkspaceConnections connections;
  private final Keys keys;
  private final Children children;
  private final Optional<Cluster> cluster;
  private final Semaphore previews = new Semaphore(MOST_PREVIEWS, true);

  Engines(
      Settings settings,
      Presence presence,
      WorkspaceDefinitions definitions,
      WorkspaceConnections connections,
      Keys keys) {
    this.settings = settings;
    this.presence = presence;
    this.definitions = definitions;
    this.connections = connections;
    this.keys = keys;
    children = new Children(settings.grant(), presence.scratch());
    // Asking Cluster would load Temporal's client at every start.
    cluster =
        settings.text("LADLE_TEMPORAL").isEmpty() ? Optional.empty() : Cluster.of(settings::text);
  }

  /** For a preview of the latest definitions, with drafts by name in the place of some. */
  public Engine forPreview(Workspace workspace, Map<String, String> drafts) {
    Path scratch = scratch();
    Library.Source source = definitions.source(workspace, WorkspaceDefinitions.LATEST, drafts);
    Courier courier = new InTurn(children, previews);
    return open(workspace, source, scratch, scratch.resolve("data"), courier, courier);
  }

  Engine forRun(Workspace workspace, RunSummary run) {
    // With workers, many more runs are under way than there is memory for children here.
    Courier local = cluster.isEmpty() ? children.courier() : new InTurn(children, previews);
    Courier attempts =
        cluster.isEmpty()
            ? local
            : new TemporalCourier(
                cluster.get(), settings.home().folder(), keys.vault("order"), local);
    return open(
        workspace,
        source(workspace, run),
        scratch(),
        settings.home().data(workspace.name(), run.firstRun()),
        attempts,
        local);
  }

  /** The definitions as a run reads them. */
  Library.Source source(Workspace workspace, RunSummary run) {
    UnaryOperator<String> texts = name -> definitions.asRun(workspace, name, run.edition()).yaml();
    return definitions.source(
        workspace,
        run.edition(),
        run.range() == null
            ? Map.of(run.definition(), texts.apply(run.definition()))
            : run.range().applyTo(run.definition(), texts));
  }

  private Path scratch() {
    return presence.scratch().resolve(UUID.randomUUID().toString());
  }

  private Engine open(
      Workspace workspace,
      Library.Source source,
      Path scratch,
      Path data,
      Courier attempts,
      Courier previewing) {
    Secrets secrets = new Secrets();
    LocalFiles files = settings.home().files(workspace.name());
    Map<String, Node.Mapping> written = connections.written(workspace);
    Connections known =
        new Connections(written, ConnectionTypes.ALL, Expansion.NONE, files, secrets).sharing(data);
    Library library = new Library(source, known);
    SqlEngine sql = new SqlEngine(new SqlEngine.Limits(OWN_SQL_MEMORY, scratch, List.of(data)));
    Host host =
        new Host(
            StepTypes.ALL,
            library,
            known,
            files,
            secrets,
            sql,
            data,
            settings.home().marks(workspace.name()),
            true);
    return new Engine(
        library, host, new RemoteExecutor(host, library, written, attempts, previewing));
  }
}
