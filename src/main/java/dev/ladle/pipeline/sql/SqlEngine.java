package dev.ladle.pipeline.sql;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Failure;
import dev.ladle.data.RowCursor;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;

/** One run's DuckDB instance, opened on first use. */
public class SqlEngine implements AutoCloseable {
  /**
   * @param memory the bytes that it may hold before it spills
   * @param scratch where it spills, and where attempts make their own folders; deleted on closing
   * @param confinedTo the only folders, besides that one, that SQL may read; empty for no limit
   */
  public record Limits(long memory, Path scratch, List<Path> confinedTo) {}

  public SqlEngine(Limits limits) {}

  /** Whether an SQL condition is true; NULL is not. */
  public boolean holds(String condition, ZoneId zone, Cancellation cancellation) {
    throw new Failure("SQL is not built yet");
  }

  /** The rows of result files, in order. With no files there are no columns. */
  public RowCursor read(List<String> files) {
    throw new Failure("SQL is not built yet");
  }

  @Override
  public void close() {}
}
