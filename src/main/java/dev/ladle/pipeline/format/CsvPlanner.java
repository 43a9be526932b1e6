package dev.ladle.pipeline.format;

import dev.ladle.data.CellParser;
import dev.ladle.data.ColumnType;
import dev.ladle.data.DecimalMark;
import dev.ladle.pipeline.Plan;
import dev.ladle.pipeline.StepContext;
import dev.ladle.pipeline.format.PlainGrammar.Check;
import dev.ladle.pipeline.format.PlainGrammar.Rule;
import dev.ladle.pipeline.sql.Relation;
import dev.ladle.pipeline.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how delimited files are read: large, plain ones by DuckDB inside a fused statement, and
 * all others in Java.
 */
public final class CsvPlanner {
  /** Below this, proving a file plain saves no time. */
  private static final long LEAST_NATIVE_BYTES = 1 << 20;

  /** Given more than two files, DuckDB may keep all of one until it runs short of memory. */
  private static final long MOST_KEPT_BYTES = 32 << 20;

  private static final int SAMPLE_RECORDS = 2000;

  private final StepContext context;
  private final List<SourceFile> files;
  private final CsvFormat format;
  private final Delimiter delimiter;
  private final CellTable.Options options;
  private final CellTable table;

  public CsvPlanner(
      StepContext context,
      List<SourceFile> files,
      CsvFormat format,
      Map<String, ColumnSpec> declared,
      @Nullable String fileColumn) {
    this.context = context;
    this.files = files;
    this.format = format;
    this.delimiter = format.delimiterOf(files.get(0));
    this.options =
        new CellTable.Options(
            declared, fileColumn, format.encoding(), !delimiter.equals(Delimiter.COMMA));
    this.table =
        new CellTable(
            files, format, options, context.scope().base().getZone(), context.cancellation());
  }

  public Plan plan() throws IOException {
    Optional<List<String>> header = headerForDuckDb();
    if (header.isEmpty() || !context.askToSkipLines()) {
      table.survey(Long.MAX_VALUE);
      return table.plan(context);
    }
    // If the first records' types hold every cell, they are the whole file's types too.
    context.sql().warm();
    table.survey(header.get().size() > options.declared().size() ? SAMPLE_RECORDS : 1);
    Optional<List<Check>> sampled = checks();
    if (sampled.isPresent() && arePlain(sampled.get())) {
      return fused();
    }
    table.survey(Long.MAX_VALUE);
    Optional<List<Check>> surveyed = checks();
    return surveyed.isPresent() && !surveyed.equals(sampled) && arePlain(surveyed.get())
        ? fused()
        : table.plan(context);
  }

  /** The header that the files share, if they are large and of a kind that DuckDB can read. */
  private Optional<List<String>> headerForDuckDb() throws IOException {
    long bytes = 0;
    for (SourceFile file : files) {
      bytes += Files.size(file.local());
    }
    boolean usual =
        format.encoding().isUtf8()
            && format.header()
            && format.quote() == CsvFormat.Quote.DOUBLE
            && delimiter.text().matches("[,;|\t]");
    if (!usual || bytes < LEAST_NATIVE_BYTES || format.keepEmptyRows()) {
      return Optional.empty();
    }
    Set<List<String>> headers = new HashSet<>();
    for (SourceFile file : files) {
      CsvFormat.Opened opened = format.opened(file);
      try (HeadedReader reader = opened.reader()) {
        headers.add(reader.names());
        if (SourceFile.isGzip(file.path())
            || reader.headerLine() != 1
            || !opened.dialect().equals(new CsvGrid.Dialect(delimiter, '"', false))) {
          return Optional.empty();
        }
      }
    }
    return headers.size() == 1 ? headers.stream().findAny() : Optional.empty();
  }

  /** Empty if some column's cells need Ladle's own parser. */
  private Optional<List<Check>> checks() {
    List<Check> checks = new ArrayList<>();
    for (CellParser parser : table.parsers().values()) {
      ColumnType type = parser.type();
      Check check =
          switch (type.family()) {
            case TEXT -> new Check(table.isBlank(checks.size()) ? Rule.EMPTY : Rule.TEXT, 0, 0);
            case INTEGER -> new Check(Rule.NUMBER, 18, 0);
            case DECIMAL -> new Check(Rule.NUMBER, type.precision() - type.scale(), type.scale());
            case DOUBLE -> new Check(Rule.NUMBER, 100, 100);
            case DATE -> new Check(Rule.DATE, 0, 0);
            case TIMESTAMP -> new Check(Rule.TIMESTAMP, 0, 0);
            case BOOLEAN -> new Check(Rule.BOOLEAN, 0, 0);
            case TIME, TIMESTAMPTZ, JSON, BINARY -> null;
          };
      if (check == null || parser.format() != null || parser.mark() == DecimalMark.COMMA) {
        return Optional.empty();
      }
      checks.add(check);
    }
    return Optional.of(checks);
  }

  private boolean arePlain(List<Check> checks) throws IOException {
    for (SourceFile file : files) {
      if (!PlainCsv.isPlain(
          file.local(), checks, (byte) delimiter.text().charAt(0), context.cancellation())) {
        return false;
      }
    }
    return true;
  }

  private Plan fused() {
    StringJoiner types = new StringJoiner(", ", "{", "}");
    table
        .parsers()
        .forEach(
            (name, parser) -> types.add(Sql.string(name) + ": " + Sql.string(parser.type().sql())));
    String name =
        options.fileColumn() == null
            ? ""
            : Sql.fileName(files.stream().map(SourceFile::name).toList(), options.fileColumn())
                + ", ";
    String select =
        """
        SELECT *, %s%s FROM read_csv(%s, columns = %s, delim = %s, header = true, auto_detect = false, quote = '"', escape = '"',
          allow_quoted_nulls = false, strict_mode = true, compression = 'none', hive_partitioning = false, buffer_size = 4194304)
        """
            .formatted(
                name,
                Sql.NO_ORIGIN,
                Sql.files(files.stream().map(file -> file.local().toString()).toList()),
                types,
                Sql.string(delimiter.text()));
    boolean keeps =
        files.size() > 2
            && files.stream().anyMatch(file -> file.local().toFile().length() > MOST_KEPT_BYTES);
    return new Plan.Sql(
        keeps
            ? Relation.of(table.columns(), sources -> select)
            : Relation.streaming(table.columns(), sources -> select));
  }
}
