package dev.ladle.pipeline.sql;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Disk;
import dev.ladle.core.Failure;
import dev.ladle.core.Threads;
import dev.ladle.data.RowCursor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** One run's DuckDB instance, opened on first use. */
public final class SqlEngine implements AutoCloseable {
  /**
   * @param memory the bytes that it may hold before it spills
   * @param scratch where it spills, and where attempts make their own folders; deleted on closing
   * @param confinedTo the only folders, besides that one, that SQL may read; empty for no limit
   */
  public record Limits(long memory, Path scratch, List<Path> confinedTo) {}

  /**
   * With common subexpressions, try() lets errors through. The next two could make a lookup's rows
   * the side that is hashed, which loses their order. The rest move work below a step's count.
   */
  private static final String DISABLED_OPTIMIZERS =
      "common_subexpressions,join_order,build_side_probe_side,join_filter_pushdown,late_materialization,common_subplan";

  /** Threads that write in order each hold rows back, which cannot spill. */
  private static final long MEMORY_PER_THREAD = 256L << 20;

  private static final int MOST_DESCRIBED = 512;

  private final Limits limits;
  private final Callbacks callbacks = new Callbacks();
  private final Map<String, List<Described>> described = new ConcurrentHashMap<>();
  private final Map<ZoneId, Deque<DuckDBConnection>> idle = new HashMap<>();
  private @Nullable DuckDBConnection root;

  public SqlEngine(Limits limits) {
    this.limits = limits;
  }

  public Limits limits() {
    return limits;
  }

  /** Starts opening the instance, which takes a while the first time in a process. */
  public void warm() {
    Threads.pool()
        .execute(
            () -> {
              try {
                root();
              } catch (Failure later) {
                // The first use meets it again, and reports it.
              }
            });
  }

  private synchronized DuckDBConnection root() {
    if (root == null) {
      try {
        root = open();
      } catch (SQLException failed) {
        throw new SqlFailure(failed);
      } catch (IOException failed) {
        throw Failure.of("cannot make the folder " + limits.scratch(), failed);
      }
    }
    return root;
  }

  private DuckDBConnection open() throws SQLException, IOException {
    Files.createDirectories(limits.scratch());
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("enable_external_file_cache", "false");
    settings.setProperty("memory_limit", limits.memory() + "B");
    settings.setProperty("temp_directory", limits.scratch().resolve("spill").toString());
    long threads =
        Math.min(
            Runtime.getRuntime().availableProcessors(),
            Math.max(1, limits.memory() / MEMORY_PER_THREAD));
    settings.setProperty("threads", String.valueOf(threads));
    DuckDBConnection connection =
        (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    try (var statement = connection.createStatement()) {
      statement.execute(
          "SET disabled_optimizers = '"
              + DISABLED_OPTIMIZERS
              + "'; SET GLOBAL ieee_floating_point_ops = false");
      if (!limits.confinedTo().isEmpty()) {
        String folders =
            Stream.concat(limits.confinedTo().stream(), Stream.of(limits.scratch()))
                .map(folder -> Sql.string(folder.toAbsolutePath().normalize() + "/"))
                .collect(Collectors.joining(", "));
        // DuckDB lets neither be undone while the instance lives.
        statement.execute(
            "SET allowed_directories = [" + folders + "]; SET enable_external_access = false");
      }
    }
    return connection;
  }

  /** A session in which times without an offset are in this zone. */
  public synchronized SqlSession session(ZoneId zone, Cancellation cancellation) {
    DuckDBConnection spare = idle.computeIfAbsent(zone, unused -> new ArrayDeque<>()).poll();
    DuckDBConnection connection = spare == null ? connect(zone) : spare;
    return new SqlSession(connection, cancellation, () -> giveBack(zone, connection));
  }

  private DuckDBConnection connect(ZoneId zone) {
    try {
      DuckDBConnection connection = (DuckDBConnection) root().duplicate();
      try (var statement = connection.createStatement()) {
        // Otherwise a slow source's rows wait in the statement until more have gathered.
        statement.execute("SET enable_caching_operators = false");
        if (!zone.equals(ZoneId.systemDefault())) {
          statement.execute("SET TimeZone = " + Sql.string(zoneName(zone)));
        }
      }
      return connection;
    } catch (SQLException failed) {
      throw new SqlFailure(failed);
    }
  }

  private static String zoneName(ZoneId zone) {
    if (zone.normalized() instanceof ZoneOffset offset && offset.getTotalSeconds() % 3600 == 0) {
      return String.format(Locale.ROOT, "Etc/GMT%+d", -offset.getTotalSeconds() / 3600);
    }
    return zone.getId();
  }

  private synchronized void giveBack(ZoneId zone, DuckDBConnection connection) {
    idle.computeIfAbsent(zone, unused -> new ArrayDeque<>()).push(connection);
  }

  /**
   * The columns of a query that reads no file. A loop asks the same again and again, so answers are
   * kept.
   */
  public List<Described> describe(String select) {
    List<Described> columns = described.get(select);
    if (columns == null) {
      columns = describeAfresh(select);
      if (described.size() >= MOST_DESCRIBED) {
        described.clear();
      }
      described.put(select, columns);
    }
    return columns;
  }

  public List<Described> describeAfresh(String select) {
    try (SqlSession session = session(ZoneId.systemDefault(), new Cancellation())) {
      return session.describe(select);
    }
  }

  /** The functions by which statements call Java. */
  public synchronized Callbacks callbacks() {
    callbacks.attach(root());
    return callbacks;
  }

  /** The rows of result files, in order. With no files there are no columns. */
  public RowCursor read(List<String> files) {
    return new ParquetCursor(this, ParquetFiles.of(this, files));
  }

  @Override
  public synchronized void close() {
    try {
      for (Deque<DuckDBConnection> connections : idle.values()) {
        for (DuckDBConnection connection : connections) {
          connection.close();
        }
      }
      idle.clear();
      if (root != null) {
        root.close();
        root = null;
      }
      Disk.deleteTree(limits.scratch());
    } catch (SQLException failed) {
      throw new SqlFailure(failed);
    } catch (IOException failed) {
      throw Failure.of("cannot delete " + limits.scratch(), failed);
    }
  }
}
