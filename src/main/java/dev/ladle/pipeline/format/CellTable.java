package dev.ladle.pipeline.format;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Failure;
import dev.ladle.core.Spelling;
import dev.ladle.data.CellParser;
import dev.ladle.data.Column;
import dev.ladle.data.ColumnSurvey;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Columns;
import dev.ladle.data.DecimalMark;
import dev.ladle.data.Encoding;
import dev.ladle.pipeline.Plan;
import dev.ladle.pipeline.StepContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files of text cells as one typed table: their columns are matched by name, surveyed, and then
 * read.
 */
public final class CellTable {
  /**
   * @param commaFractions whether an undeclared "1,5" may be a number
   */
  public record Options(
      Map<String, ColumnSpec> declared,
      @Nullable String fileColumn,
      Encoding encoding,
      boolean commaFractions) {}

  private record Field(String name, @Nullable ColumnSpec spec, ColumnSurvey survey) {}

  private interface Visit {
    /** Returns whether to go on. */
    boolean accept(Cells cells, List<Integer> places);
  }

  private final List<SourceFile> files;
  private final CellReader.Opener opener;
  private final Options options;
  private final ZoneId zone;
  private final Cancellation cancellation;
  private final List<Field> fields = new ArrayList<>();
  private final Map<String, Integer> placeByName = new HashMap<>();

  public CellTable(
      List<SourceFile> files,
      CellReader.Opener opener,
      Options options,
      ZoneId zone,
      Cancellation cancellation) {
    this.files = files;
    this.opener = opener;
    this.options = options;
    this.zone = zone;
    this.cancellation = cancellation;
  }

  /** Surveys the files, and gives the plan that reads them. */
  public static Plan plan(
      StepContext context, List<SourceFile> files, CellReader.Opener opener, Options options) {
    CellTable table =
        new CellTable(
            files, opener, options, context.scope().base().getZone(), context.cancellation());
    table.survey(Long.MAX_VALUE);
    return table.plan(context);
  }

  /** Looks at up to so many records of each file, for their names and types. */
  public void survey(long mostRecords) {
    for (SourceFile file : files) {
      long[] seen = {0};
      read(
          file,
          true,
          (cells, places) -> {
            for (int index = 0;
                cells.flaw() == null && index < Math.min(places.size(), cells.values().length);
                index++) {
              fields
                  .get(places.get(index))
                  .survey()
                  .add(
                      cells.values()[index], cells.stated() == null ? null : cells.stated()[index]);
            }
            return ++seen[0] < mostRecords;
          });
    }
    options.declared().keySet().forEach(this::place);
  }

  private void read(SourceFile file, boolean surveying, Visit visit) {
    try (CellReader reader = opener.open(file)) {
      List<Integer> places = new ArrayList<>();
      match(reader.names(), places);
      if (reader.hasHeader() && !places.isEmpty()) {
        requireDeclared(file, reader.names(), places);
      }
      for (long count = 0; ; count++) {
        if (count % 1024 == 0) {
          cancellation.check();
          if (surveying
              && reader.hasHeader()
              && places.stream().noneMatch(place -> fields.get(place).survey().isOpen())) {
            return;
          }
        }
        Cells cells = reader.next();
        if (cells == null) {
          return;
        }
        match(reader.names(), places);
        if (!visit.accept(cells, places)) {
          return;
        }
      }
    } catch (IOException failed) {
      throw failure(file, options.encoding(), failed);
    } catch (UncheckedIOException failed) {
      throw failure(file, options.encoding(), Objects.requireNonNull(failed.getCause()));
    }
  }

  static Failure failure(SourceFile file, Encoding encoding, IOException failed) {
    return failed instanceof CharacterCodingException
        ? encoding.mismatch(file.path())
        : Failure.of("cannot read " + file.path(), failed);
  }

  /** Finds a place for each of a file's names that has none yet. */
  private void match(List<String> names, List<Integer> places) {
    while (places.size() < names.size()) {
      String written = names.get(places.size());
      String name = knownAs(written, names);
      for (int copy = 2; places.contains(place(name)); copy++) {
        name = written + "_" + copy;
      }
      places.add(place(name));
    }
  }

  private String knownAs(String written, List<String> names) {
    List<String> known =
        Stream.concat(options.declared().keySet().stream(), fields.stream().map(Field::name))
            .toList();
    return Header.knownAs(written, names, known).orElse(written);
  }

  private int place(String name) {
    return placeByName.computeIfAbsent(
        name.toLowerCase(Locale.ROOT),
        unused -> {
          if (fields.size() >= Header.MOST_COLUMNS) {
            throw new Failure("there are more than " + Header.MOST_COLUMNS + " columns");
          }
          ColumnSpec spec = options.declared().get(name);
          fields.add(
              new Field(
                  name,
                  spec,
                  new ColumnSurvey(spec == null ? null : spec.type(), options.commaFractions())));
          return fields.size() - 1;
        });
  }

  private void requireDeclared(SourceFile file, List<String> names, List<Integer> places) {
    for (String name : options.declared().keySet()) {
      if (!places.contains(placeByName.get(name.toLowerCase(Locale.ROOT)))) {
        throw new Failure(
            file.path() + " has no column '" + name + "'" + Spelling.hint(name, names));
      }
    }
  }

  /** A parser for each column of the files, by what has been surveyed. */
  public Map<String, CellParser> parsers() {
    Map<String, CellParser> parsers = new LinkedHashMap<>();
    List<ColumnSurvey> surveys = fields.stream().map(Field::survey).toList();
    for (Field field : fields) {
      ColumnSpec spec = field.spec();
      parsers.put(
          field.name(),
          field
              .survey()
              .parser(
                  spec == null ? null : spec.format(),
                  spec == null ? null : spec.decimalMark(),
                  surveys,
                  zone));
    }
    return parsers;
  }

  /** Whether the column at this place has had no value yet. */
  boolean isBlank(int place) {
    return fields.get(place).survey().isBlank();
  }

  /** The columns as a definition would declare them, with what the cells have proved. */
  Map<String, ColumnSpec> specs() {
    Map<String, ColumnSpec> specs = new LinkedHashMap<>();
    parsers()
        .forEach(
            (name, parser) ->
                specs.put(
                    name,
                    new ColumnSpec(
                        parser.type(),
                        null,
                        parser.type().isNumber() && parser.mark() == DecimalMark.COMMA
                            ? DecimalMark.COMMA
                            : null)));
    return specs;
  }

  public Columns columns() {
    List<Column> columns = new ArrayList<>();
    parsers().forEach((name, parser) -> columns.add(new Column(name, parser.type())));
    if (options.fileColumn() != null) {
      columns.add(new Column(options.fileColumn(), ColumnType.TEXT));
    }
    return new Columns(columns);
  }

  public Plan plan(StepContext context) {
    Columns columns = columns();
    Converter converter = new Converter(columns, List.copyOf(parsers().values()));
    return new Plan.Java(
        columns,
        columns.asText(),
        flow -> {
          for (SourceFile file : files) {
            long origin = context.origin(file.path());
            String name = options.fileColumn() == null ? null : file.name();
            read(
                file,
                false,
                (cells, places) -> {
                  converter.send(cells, places, name, origin + cells.line(), flow);
                  return true;
                });
          }
        });
  }
}
