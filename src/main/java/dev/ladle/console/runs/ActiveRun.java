package dev.ladle.console.runs;

import jakarta.inject.Singleton;
import org.jboss.logging.Logger;

/** A run from the moment that this console claims it until it ends or is suspended. */
final class ActiveRun {
  private static final int MOST_STALLS = 3;
  private static final Duration PAUSE = Duration.ofSeconds(2);
  private static final Logger LOG = Logger.getLogger(ActiveRun.class);

  /** What every run needs of the console. */
  @Singleton
  record Surroundings(
      Settings settings,
      Store store,
      Keys keys,
      RunQueue queue,
      Engines engines,
      Workspaces workspaces,
      Installation installation,
      Clock clock) {}

  private final RunEntity row;
  private final Surroundings console;
  private final Home home;
  private final Cancellation cancelled = new Cancellation();
  private final Cancellation suspended = new Cancellation();
  private volatile @Nullable Recorder recorder;

  ActiveRun(RunEntity row, Surroundings console) {
    this.row = row;
    this.console = console;
    this.home = console.settings().home();
    if (row.cancelling) {
      cancelled.cancel();
    }
  }

  void cancel() {
    cancelled.cancel();
  }

  void suspend() {
    suspended.cancel();
  }

  /** Brings the tables nearer to the journal, and says whether they are still behind. */
  boolean flush() {
    Recorder open = recorder;
    return open != null && open.flush();
  }

  /** If the database is away when it is needed, the run stays unfinished and is resumed later. */
  void execute() {
    try {
      // Else a loss of power could forget a run whose outputs had landed, and launch it again.
      console.store().sync();
      try {
        open();
      } catch (IOException | UncheckedIOException | Failure unusable) {
        console.queue().fail(row.id, Failure.explain(unusable));
      }
    } catch (RuntimeException fault) {
      LOG.warnf(fault, "run %s goes back to the queue", row.id);
      new Cancellation().sleep(PAUSE);
    }
  }

  private void open() throws IOException {
    Path folder = home.run(row.workspace, row.id);
    Files.createDirectories(folder);
    JournalSurvey past = JournalSurvey.of(home, row.workspace, row.id);
    long recorded = row.recorded;
    if (past.hasEvents() && !past.hasStarted()) {
      Files.delete(home.journal(row.workspace, row.id));
      console.queue().forget(row.id);
      recorded = 0;
    }
    try (LogWriter log =
            new LogWriter(new LogFile(folder), console.settings().logBytes(), console.clock());
        FileJournal file = new FileJournal(home.journal(row.workspace, row.id))) {
      Recorder journal = new Recorder(row.id, recorded, file, log);
      Stream.of(cancelled, suspended).forEach(stop -> stop.onCancel(journal::release));
      recorder = journal; journal.catchUp();
      log.status(List.of());
      Ending ending = past.ending() != null ? past.ending() : work(past, journal, log);
      if (ending.status().isFinal()) {
        journal.finish(ending, console.clock().instant());
      }
      if (ending.succeeded()) {
        Disk.deleteTree(home.data(row.workspace, row.firstRun));
      }
    }
  }

  private Ending work(JournalSurvey past, Recorder journal, LogWriter log) {
    Workspace workspace = console.workspaces().get(row.workspace);
    try (Engine engine = console.engines().forRun(workspace, row.summary())) {
      try {
        refuseStalled(past);
        Run run = prepare(engine, past, journal, log);
        cancelled.onCancel(run::cancel);
        suspended.onCancel(run::suspend);
        return run.execute();
      } catch (Failure failure) {
        String error = engine.host().secrets().mask(failure.getMessage());
        log.remark(LogLine.Level.ERROR, error);
        return Ending.of(Status.FAILED, error);
      }
    }
  }

  /** A run that brings the console down must not do so for ever. A clean stop is not its fault. */
  private void refuseStalled(JournalSurvey past) {
    if (past.progress() > row.progress || past.wasSuspended()) {
      console.queue().noteProgress(row.id, past.progress());
    } else if (row.stalls > MOST_STALLS) {
      throw new Failure(
          "the run was resumed three times and got no further; it may be what stops the console");
    }
  }

  private Run prepare(Engine engine, JournalSurvey past, Recorder journal, LogWriter log) {
    RunSecrets secrets = RunSecrets.of(row, console.keys());
    Definition definition = engine.library().load(row.definition);
    RunLog lines =
        new RunLog() {
          @Override
          public void write(List<LogLine> written) {
            log.write(written);
          }

          @Override
          public void progress(Place place, List<StepCount> steps) {
            journal.count(place, steps);
          }
        };
    RunSetup setup =
        new RunSetup(
            definition,
            engine.library(),
            engine.host(),
            engine.executor(),
            journal,
            lines,
            secrets,
            console.settings().url() + "/w/" + row.workspace + "/runs/" + row.id,
            console.installation().allowsShell());
    if (past.hasStarted()) {
      return Run.resume(secrets.variables(), setup);
    }
    Optional<String> source = JournalSurvey.source(home, row.workspace, row.retryOf, console.queue()::get);
    if (source.isPresent()) {
      try (FileJournal earlier = new FileJournal(home.journal(row.workspace, source.get()))) {
        return Run.retry(row.id, earlier, secrets.variables(), setup);
      }
    }
    Launch launch = new Launch(secrets.variables(), row.baseTime.atZone(ZoneId.of(row.zone)));
    if (row.cause != RunSummary.Trigger.LAUNCH) {
      launch.check(definition, engine.library());
    }
    return Run.launch(row.id, launch, setup);
  }
}
