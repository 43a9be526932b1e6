package dev.ladle.pipeline.sql;

import dev.ladle.core.Cancellation;
import dev.ladle.data.Column;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Columns;
import dev.ladle.pipeline.Plan;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Parquet files as one relation, in order, with their columns matched by name. */
public record ParquetFiles(Columns columns, String list, String from) {
  /** Written in place of no columns, which Parquet cannot hold. */
  private static final String NOTHING = Sql.HIDDEN + "nothing";

  /** Small row groups keep the writer, which cannot spill, within a small memory. */
  private static final String OPTIONS = "FORMAT parquet, ROW_GROUP_SIZE 32768";

  public static ParquetFiles of(SqlEngine engine, List<String> files) {
    if (files.isEmpty()) {
      return new ParquetFiles(Columns.NONE, Sql.NO_ORIGIN, " LIMIT 0");
    }
    String from = from(files);
    List<Described> found = describe(engine, files);
    String list =
        Sql.list(
            found.stream()
                .map(
                    column ->
                        column.cast(Sql.name(column.name())) + " AS " + Sql.name(column.name())),
            Sql.NO_ORIGIN);
    return new ParquetFiles(
        new Columns(found.stream().map(Described::column).toList()), list, from);
  }

  static String from(List<String> files) {
    return " FROM read_parquet("
        + Sql.files(files)
        + ", union_by_name = true, hive_partitioning = false)";
  }

  static List<Described> describe(SqlEngine engine, List<String> files) {
    return engine.describeAfresh("SELECT *" + from(files)).stream()
        .filter(column -> !column.name().equals(NOTHING))
        .toList();
  }

  /** With one more column, which holds the name of each row's file. */
  public ParquetFiles naming(String column, List<String> names) {
    String name = Sql.fileName(names, column);
    return new ParquetFiles(
        new Columns(
            Stream.concat(columns.list().stream(), Stream.of(new Column(column, ColumnType.TEXT)))
                .toList()),
        list + ", " + name,
        from);
  }

  public String select() {
    return "SELECT " + list + from;
  }

  public Plan plan() {
    return new Plan.Sql(Relation.streaming(columns, sources -> select()));
  }

  /** The plan that writes rows of these columns to a Parquet file. */
  public static Plan writer(Columns columns, Path file) {
    return new Plan.Copy(written(columns), file, OPTIONS, false, () -> {});
  }

  private static String written(Columns columns) {
    return columns.size() == 0
        ? "true AS " + NOTHING
        : columns.list().stream()
            .map(column -> (column.type().isBlank() ? "NULL AS " : "") + Sql.name(column.name()))
            .collect(Collectors.joining(", "));
  }

  void copyTo(Path file, SqlEngine engine, Cancellation cancellation) {
    try (SqlSession session = engine.parallel().session(ZoneId.systemDefault(), cancellation)) {
      session.execute(
          "COPY (SELECT "
              + written(columns)
              + " FROM ("
              + select()
              + ")) TO "
              + Sql.string(file.toString())
              + " ("
              + OPTIONS
              + ")");
    }
  }
}
