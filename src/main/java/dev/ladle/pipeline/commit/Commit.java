package dev.ladle.pipeline.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.core.Digest;
import dev.ladle.core.Disk;
import dev.ladle.core.Failure;
import dev.ladle.pipeline.Cache;
import dev.ladle.pipeline.CacheChange;
import dev.ladle.pipeline.Handover;
import dev.ladle.pipeline.Host;
import dev.ladle.pipeline.Outcome;
import dev.ladle.run.BadRow;
import dev.ladle.run.CommitKey;
import dev.ladle.run.Status;
import dev.ladle.run.StepCount;
import dev.ladle.variable.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one attempt changes. Steps add to it; the runner has every target prepare, records what
 * is about to happen, and then has each commit.
 */
public final class Commit implements AutoCloseable {
  /** Told each point of the protocol as it is passed, so that tests can crash there. */
  public interface Probe {
    Probe NONE = point -> {};

    void passed(String point);

    /**
     * Throws if the work has since been given to another process, so that this one may record
     * nothing.
     */
    default void checkEntitled() {}
  }

  private final Host host;
  private final String digest;
  private final CommitLog log;
  private final Probe probe;
  private final Map<String, Target> targets = new TreeMap<>();
  private final Map<Class<?>, Object> shared = new HashMap<>();
  private final List<String> landed = new ArrayList<>();
  private final Map<String, String> earlierMarks = new HashMap<>();
  private final Map<String, String> marks = new HashMap<>();
  private final List<CacheChange> caches = new ArrayList<>();
  private final Map<String, Value> variables = new LinkedHashMap<>();
  private @Nullable List<String> resultRows;

  /**
   * Whether the record still counts on this attempt's staged files, because a refusal could not be
   * written to it.
   */
  private boolean unsettled;

  public Commit(Host host, CommitKey key, Probe probe) {
    this.host = host;
    this.digest = key.digest();
    this.log = new CommitLog(host.data(), digest, probe);
    this.probe = probe;
  }

  /**
   * The attempt's one target of this name, such as "the connection warehouse". Names are the same
   * in every attempt.
   */
  public synchronized <T extends Target> T target(String name, Class<T> type, Supplier<T> make) {
    return type.cast(targets.computeIfAbsent(name, absent -> make.get()));
  }

  /** The attempt's one object of this class, for steps that must agree, as on an order of locks. */
  public synchronized <T> T shared(Class<T> type, Supplier<T> make) {
    return type.cast(shared.computeIfAbsent(type, absent -> make.get()));
  }

  /** A local file's path as targets are named: from the run's own folder, if it is inside that. */
  String shown(Path file) {
    Path folder = host.files().folder();
    return (file.startsWith(folder) ? folder.relativize(file) : file).toString();
  }

  /**
   * Whether an earlier attempt committed the target. Its steps then write nothing, and only pass
   * their rows on.
   */
  public synchronized boolean hasLanded(String target) {
    return landed.contains(target);
  }

  /** 32 hex digits that name the target in every attempt at this work. */
  public String keyOf(String target) {
    return Digest.of(digest + target);
  }

  /** Whether a transaction must record its key, so that it can be found after a crash. */
  public boolean isDurable() {
    return host.durable();
  }

  /** What the last successful run left under an incremental read's key. */
  public Optional<String> mark(String key) throws IOException {
    Path file = markFile(Digest.of(key));
    return Files.exists(file) ? Optional.of(Files.readString(file)) : Optional.empty();
  }

  /**
   * How far an earlier attempt read, if some of its targets landed. This one must stop there too.
   */
  public synchronized Optional<String> markOfLanded(String key) {
    return Optional.ofNullable(earlierMarks.get(Digest.of(key)));
  }

  /** Sets a mark, once every target has committed. */
  public synchronized void moveMark(String key, String mark) {
    marks.put(Digest.of(key), mark);
  }

  private Path markFile(String keyDigest) {
    return host.marks().resolve(keyDigest);
  }

  /**
   * A new file in the run's folder, for a cache or result rows. It is passed on by its name alone,
   * so that the folder can move.
   */
  public Path newRowsFile() throws IOException {
    Path file = host.rows(UUID.randomUUID() + ".parquet");
    Files.createDirectories(Disk.folderOf(file));
    return file;
  }

  /** The paths of the files that an attempt was given by name. */
  public List<String> rowsFiles(List<String> names) {
    return host.rows(names);
  }

  public synchronized void change(CacheChange change) {
    // Clearing comes first, so that a pipeline can read a cache and fill it anew, from several
    // outputs.
    if (change.reset()) {
      caches.add(0, new CacheChange(change.cache(), null, List.of(), Cache.Keep.ALL, true));
    }
    if (change.file() != null) {
      caches.add(
          new CacheChange(change.cache(), change.file(), change.keys(), change.keep(), false));
    }
  }

  public synchronized void passOn(Path rows) {
    resultRows =
        Stream.concat(
                resultRows == null ? Stream.empty() : resultRows.stream(),
                Stream.of(String.valueOf(rows.getFileName())))
            .toList();
  }

  public synchronized void setVariables(Map<String, Value> values) {
    variables.putAll(values);
  }

  public synchronized List<String> landed() {
    return List.copyOf(landed);
  }

  /** Settles what an earlier attempt with this key began. Present if that leaves nothing to do. */
  public Optional<Outcome> recover() throws IOException {
    CommitRecord record = log.read().orElse(null);
    boolean complete = record != null && settle(record);
    if (host.durable()) {
      log.sweep();
    }
    return record != null && complete ? Optional.of(conclude(record)) : Optional.empty();
  }

  /** Returns whether every target has now landed. */
  private boolean settle(CommitRecord record) throws IOException {
    landed.addAll(record.landed());
    boolean complete = record.complete();
    try {
      for (Map.Entry<String, Intent> pending : record.pending().entrySet()) {
        if (!pending.getValue().moved(path -> movedPath(path, record)).settle(host.connections())) {
          complete = false;
          // A lost transaction shows that nothing after it was committed. A lost file does not.
          if (pending.getValue() instanceof Intent.Transaction) {
            break;
          }
          continue;
        }
        landed.add(pending.getKey());
        probe.passed("settled " + pending.getKey());
      }
    } catch (UnknownOutcome unknown) {
      log.write(record.settled(landed(), false));
      throw unknown;
    }
    log.write(record.settled(landed(), complete));
    earlierMarks.putAll(landed.isEmpty() ? Map.of() : record.marks());
    return complete;
  }

  /** Where a file is now, if the workspace has been restored to another place. */
  private String movedPath(String path, CommitRecord record) {
    Path old = Path.of(record.folder());
    return Path.of(path).startsWith(old)
        ? host.files().folder().resolve(old.relativize(Path.of(path))).toString()
        : path;
  }

  /** Words for the targets that a failed attempt changed all the same. */
  public String alreadyCommitted() {
    return "Already committed: " + String.join(", ", landed()) + "; a retry does only the rest";
  }

  /** A name for a file that this attempt stages, which no other try at the same work uses. */
  String stagedKey(String target) {
    return keyOf(target) + "-" + log.nonce();
  }

  /** Notes files that a crash would leave behind. */
  void stages(List<Path> files) throws IOException {
    if (host.durable()) {
      log.list(files);
    }
  }

  /**
   * Prepares and commits. {@code lastChance} runs between the two, and may throw to call it off.
   */
  public Outcome finish(
      Supplier<List<StepCount>> steps, Supplier<List<BadRow>> badRows, Runnable lastChance)
      throws IOException {
    Map<String, Intent> prepared = new HashMap<>();
    for (Map.Entry<String, Target> target : targets.entrySet()) {
      prepared.put(target.getKey(), target.getValue().prepare());
      probe.passed("prepared " + target.getKey());
    }
    // Transactions go first: they alone cannot be finished after a crash.
    Map<String, Intent> intents = new LinkedHashMap<>();
    targets.keySet().stream()
        .sorted(Comparator.comparing(name -> !(prepared.get(name) instanceof Intent.Transaction)))
        .forEach(name -> intents.put(name, Objects.requireNonNull(prepared.get(name))));
    CommitRecord record =
        new CommitRecord(
            host.files().folder().toString(),
            intents,
            landed(),
            true,
            marks,
            steps.get(),
            badRows.get(),
            new Handover(resultRows, caches, variables));
    lastChance.run();
    if (host.durable()) {
      syncRows(record.handover());
      if (!intents.isEmpty() || !marks.isEmpty()) {
        log.write(record);
        probe.passed("recorded");
      }
    }
    for (Map.Entry<String, Intent> intent : intents.entrySet()) {
      commit(intent.getKey(), intent.getValue(), record);
      probe.passed("committed " + intent.getKey());
    }
    return conclude(record);
  }

  private void commit(String name, Intent intent, CommitRecord record) throws IOException {
    try {
      Objects.requireNonNull(targets.get(name)).commit();
      landed.add(name);
    } catch (IOException | RuntimeException refused) {
      // Staged files are about to be deleted, which the record would take for their having landed.
      if (host.durable() || !landed.isEmpty()) {
        unsettled = true;
        log.write(afterRefusal(name, intent, record));
        unsettled = false;
      }
      String others = landed.isEmpty() ? "" : ". " + alreadyCommitted();
      throw new Failure(
          name + " could not be committed: " + Failure.explain(refused) + others, refused);
    }
  }

  /**
   * A transaction whose answer was lost may have committed all the same, so it stays to be settled.
   */
  private CommitRecord afterRefusal(String name, Intent intent, CommitRecord record) {
    Map<String, Intent> inDoubt =
        host.durable() && intent instanceof Intent.Transaction ? Map.of(name, intent) : Map.of();
    boolean last =
        !inDoubt.isEmpty() && landed.size() + 1 == record.landed().size() + record.pending().size();
    return new CommitRecord(
        record.folder(),
        inDoubt,
        landed(),
        last,
        record.marks(),
        record.steps(),
        record.badRows(),
        record.handover());
  }

  private void syncRows(Handover handover) throws IOException {
    List<String> files =
        new ArrayList<>(Objects.requireNonNullElse(handover.resultRows(), List.of()));
    handover.caches().stream().map(CacheChange::file).filter(Objects::nonNull).forEach(files::add);
    for (String file : files) {
      Disk.sync(host.rows(file));
    }
  }

  private Outcome conclude(CommitRecord record) throws IOException {
    for (Map.Entry<String, String> mark : record.marks().entrySet()) {
      Disk.replace(markFile(mark.getKey()), mark.getValue().getBytes(UTF_8));
      probe.passed("marked");
    }
    return new Outcome(
        Status.SUCCEEDED, null, record.steps(), record.badRows(), List.of(), record.handover());
  }

  @Override
  public void close() {
    if (unsettled && host.durable()) {
      targets.values().forEach(Target::abandon);
      return;
    }
    targets.values().forEach(Target::close);
    try {
      log.unlist();
    } catch (IOException stuck) {
      // The next sweep finds its files gone.
    }
  }
}
