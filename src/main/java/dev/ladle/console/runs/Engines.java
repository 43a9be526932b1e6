package dev.ladle.console.runs;

import dev.ladle.catalog.Library;
import dev.ladle.catalog.StepTypes;
import dev.ladle.connection.Connections;
import dev.ladle.connection.file.LocalFiles;
import dev.ladle.console.Settings;
import dev.ladle.console.access.Workspace;
import dev.ladle.console.connections.WorkspaceConnections;
import dev.ladle.console.definitions.WorkspaceDefinitions;
import dev.ladle.console.store.Presence;
import dev.ladle.core.Memory;
import dev.ladle.core.Secrets;
import dev.ladle.pipeline.Host;
import dev.ladle.pipeline.LocalExecutor;
import dev.ladle.pipeline.sql.SqlEngine;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Decides where pipelines run, with how much memory, and what they can reach. */
@Singleton
public class Engines {
  private static final long LEAST_MEMORY = 96L << 20;

  private final Settings settings;
  private final Presence presence;
  private final WorkspaceDefinitions definitions;
  private final WorkspaceConnections connections;

  Engines(
      Settings settings,
      Presence presence,
      WorkspaceDefinitions definitions,
      WorkspaceConnections connections) {
    this.settings = settings;
    this.presence = presence;
    this.definitions = definitions;
    this.connections = connections;
  }

  /** For a preview of the latest definitions, with drafts by name in the place of some. */
  public Engine forPreview(Workspace workspace, Map<String, String> drafts) {
    Path scratch = scratch();
    Library.Source source = definitions.source(workspace, WorkspaceDefinitions.LATEST, drafts);
    return open(workspace, source, scratch, scratch.resolve("data"));
  }

  Engine forRun(Workspace workspace, RunSummary run) {
    return open(
        workspace,
        source(workspace, run),
        scratch(),
        settings.home().data(workspace.name(), run.firstRun()));
  }

  /** The definitions as a run reads them. */
  Library.Source source(Workspace workspace, RunSummary run) {
    String yaml = definitions.asRun(workspace, run.definition(), run.edition()).yaml();
    return definitions.source(
        workspace,
        run.edition(),
        Map.of(run.definition(), run.range() == null ? yaml : run.range().applyTo(yaml)));
  }

  private Path scratch() {
    return presence.scratch().resolve(UUID.randomUUID().toString());
  }

  private Engine open(Workspace workspace, Library.Source source, Path scratch, Path data) {
    Secrets secrets = new Secrets();
    Connections known = connections.open(workspace, secrets);
    Library library = new Library(source, known);
    LocalFiles files = settings.home().files(workspace.name());
    long memory = Math.max(LEAST_MEMORY, Memory.forSql(Memory.cap()) / settings.runSlots());
    Host host =
        new Host(
            StepTypes.ALL,
            library,
            known,
            files,
            secrets,
            new SqlEngine(new SqlEngine.Limits(memory, scratch, List.of(files.folder(), data))),
            data,
            settings.home().marks(workspace.name()),
            true);
    return new Engine(library, host, new LocalExecutor(host));
  }
}
