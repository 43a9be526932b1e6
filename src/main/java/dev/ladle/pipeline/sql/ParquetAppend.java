package dev.ladle.pipeline.sql;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Failure;
import dev.ladle.data.ColumnType;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a Parquet file anew with more rows. A column takes a type for the old values and the new,
 * but only if that changes none of them.
 *
 * @param shown the file's name in messages
 */
public record ParquetAppend(SqlEngine engine, Cancellation cancellation, String shown) {
  public void merge(Path existing, Path added, Path merged) {
    List<String> files = List.of(existing.toString(), added.toString());
    List<Described> joined = ParquetFiles.describe(engine, files);
    for (String file : files) {
      for (Described own : ParquetFiles.describe(engine, List.of(file))) {
        joined.stream()
            .filter(column -> column.name().equalsIgnoreCase(own.name()))
            .forEach(column -> requireKept(file, own, column));
      }
    }
    ParquetFiles.of(engine, files).copyTo(merged, engine, cancellation);
  }

  private void requireKept(String file, Described own, Described joined) {
    if (own.sqlType().equals(joined.type().sql()) || own.type().isBlank() || own.isNested()) {
      return;
    }
    String name = Sql.name(own.name());
    // A truth is no number, and a time with no zone is no instant, though each would cast back.
    boolean unlike =
        !joined.type().equals(own.type())
            && (joined.type().family() == ColumnType.Family.TIMESTAMPTZ
                || (joined.type().isNumber() && !own.type().isNumber()));
    String select =
        "SELECT %1$s::VARCHAR%2$s WHERE try_cast((%3$s)::VARCHAR AS %4$s) IS DISTINCT FROM %1$s LIMIT 1"
            .formatted(
                name,
                ParquetFiles.from(List.of(file)),
                unlike ? "NULL" : joined.cast(name + "::" + joined.sqlType()),
                own.sqlType());
    try (SqlSession session = engine.parallel().session(ZoneId.systemDefault(), cancellation)) {
      List<@Nullable String[]> changed = session.rows(select);
      if (!changed.isEmpty()) {
        throw new Failure(
            "cannot add to %s: as %s, its column '%s' would not keep the value %s; give the rows the file's type, or write another file"
                .formatted(shown, joined.type(), own.name(), changed.get(0)[0]));
      }
    }
  }
}
