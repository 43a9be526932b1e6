package dev.ladle.pipeline.runner;

import dev.ladle.core.Disk;
import dev.ladle.core.Failure;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.pipeline.Host;
import dev.ladle.pipeline.graph.Stage;
import dev.ladle.run.BadRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt holds apart from its steps: its scratch folder, its resources, and where its
 * rows came from.
 */
final class Ledger implements AutoCloseable {
  private static final int LINE_BITS = 40;

  private final Host host;
  private final Deque<AutoCloseable> owned = new ArrayDeque<>();
  private final List<String> files = new ArrayList<>();
  private final Map<String, List<BadRow>> badRows = new HashMap<>();
  private @Nullable Path scratch;

  Ledger(Host host) {
    this.host = host;
  }

  synchronized Path scratch() {
    if (scratch == null) {
      try {
        scratch =
            Files.createTempDirectory(
                Files.createDirectories(host.sql().limits().scratch()), "attempt");
      } catch (IOException failed) {
        throw Failure.of("cannot make a scratch folder", failed);
      }
    }
    return scratch;
  }

  synchronized <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  synchronized long origin(String file) {
    files.add(file);
    return (long) files.size() << LINE_BITS;
  }

  /** Keeps a bad row, and returns its reason with its file and line. */
  synchronized String record(String step, Columns columns, Row row, String reason) {
    String file = row.origin() == 0 ? null : files.get((int) (row.origin() >> LINE_BITS) - 1);
    Long line = file == null ? null : row.origin() & ((1L << LINE_BITS) - 1);
    List<BadRow> kept = badRows.computeIfAbsent(step, unused -> new ArrayList<>());
    if (kept.size() < BadRow.MOST_KEPT) {
      Map<String, @Nullable String> cells = new LinkedHashMap<>();
      for (int index = 0; index < Math.min(columns.size(), row.size()); index++) {
        String text = row.text(index);
        cells.put(
            columns.get(index).name(), text == null ? null : shortened(host.secrets().mask(text)));
      }
      kept.add(
          new BadRow(
              step,
              file == null ? null : host.secrets().mask(file),
              line,
              host.secrets().mask(reason),
              cells));
    }
    return file == null ? reason : file + " line " + line + ": " + reason;
  }

  private static String shortened(String text) {
    return text.length() > 1000 ? text.substring(0, 1000) + "…" : text;
  }

  /** The first bad rows, step by step, so that they do not depend on which thread was quicker. */
  synchronized List<BadRow> badRows(List<Stage> shown) {
    return shown.stream()
        .flatMap(stage -> badRows.getOrDefault(stage.id(), List.of()).stream())
        .limit(BadRow.MOST_KEPT)
        .toList();
  }

  @Override
  public synchronized void close() {
    if (scratch != null) {
      Path folder = scratch;
      owned.addLast(() -> Disk.deleteTree(folder));
    }
    while (!owned.isEmpty()) {
      try {
        owned.pop().close();
      } catch (Exception failed) {
        // The outcome is settled by now, and the run's scratch folder goes when the run ends.
      }
    }
  }
}
