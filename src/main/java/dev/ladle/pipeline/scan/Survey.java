package dev.ladle.pipeline.scan;

import dev.ladle.core.Failure;
import dev.ladle.data.codec.ColumnSurvey;
import dev.ladle.pipeline.format.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A pass that gathers files' names, and what the cells under some of them show. */
class Survey implements FileScan.Pass<Survey.Part> {
  /** What one block showed; null for a column that was not looked at. */
  record Part(List<String> names, @Nullable ColumnSurvey[] surveys, int records) {}

  /** Until a file's width is known, its blocks are kept small. */
  private static final int UNKNOWN_WIDTH = 256;

  private final Function<ColumnMatch.Name, @Nullable ColumnSurvey> blank;
  private final Map<ColumnMatch.Name, ColumnSurvey> surveys = new LinkedHashMap<>();
  private final Map<List<String>, List<ColumnMatch.Name>> numbered = new ConcurrentHashMap<>();
  private final Map<SourceFile, Set<String>> keys = new HashMap<>();
  private final Map<List<String>, SourceFile> headers = new LinkedHashMap<>();
  private final List<Set<String>> keySets = new ArrayList<>();

  /** A file's keys so far, if no cell under them is looked at. */
  private final Map<SourceFile, List<String>> settled = new ConcurrentHashMap<>();

  private int width;
  private long records;

  /**
   * @param blank gives an empty survey for a name; null if its cells are not to be looked at
   */
  Survey(Function<ColumnMatch.Name, @Nullable ColumnSurvey> blank) {
    this.blank = blank;
  }

  private List<ColumnMatch.Name> numbered(List<String> names) {
    if (numbered.size() > 64) {
      numbered.clear();
    }
    return numbered.computeIfAbsent(names, ColumnMatch::numbered);
  }

  @Override
  public boolean wants(SourceFile file, @Nullable List<String> header) {
    if (header == null) {
      return true;
    }
    headers.putIfAbsent(header, file);
    width = Math.max(width, header.size());
    return numbered(header).stream()
        .map(name -> surveys.containsKey(name) ? surveys.get(name) : blank.apply(name))
        .anyMatch(survey -> survey != null && survey.isOpen());
  }

  @Override
  public int width() {
    return width == 0 ? UNKNOWN_WIDTH : width;
  }

  @Override
  public boolean skips(SourceFile file, CellReader.Block block) {
    List<String> known = settled.get(file);
    return known != null && block.hasOnly(known);
  }

  @Override
  public Part work(SourceFile file, Records block) {
    List<ColumnMatch.Name> names = numbered(block.names());
    @Nullable ColumnSurvey[] found = new ColumnSurvey[names.size()];
    for (int column = 0; column < found.length; column++) {
      ColumnSurvey survey = blank.apply(names.get(column));
      found[column] = survey;
      if (survey != null) {
        look(block, column, survey);
      }
    }
    return new Part(block.names(), found, block.size());
  }

  private static void look(Records block, int column, ColumnSurvey survey) {
    for (int record = 0; record < block.size() && survey.isOpen(); record++) {
      int cell = block.cell(record, column);
      if (cell >= 0 && block.flaw(record) == null) {
        survey.add(block.bytes(), block.start(cell), block.end(cell), block.kind(cell));
      }
    }
  }

  @Override
  public void accept(SourceFile file, Part part) {
    records += part.records();
    List<ColumnMatch.Name> names = numbered(part.names());
    for (int column = 0; column < names.size(); column++) {
      ColumnSurvey survey = part.surveys()[column];
      ColumnSurvey earlier = survey == null ? null : surveys.putIfAbsent(names.get(column), survey);
      if (survey != null && earlier != null) {
        earlier.add(survey);
      }
    }
    if (headers.isEmpty()) {
      Set<String> own = keys.computeIfAbsent(file, unused -> newKeySet());
      if (own.addAll(part.names()) && surveys.isEmpty()) {
        settled.put(file, List.copyOf(own));
      }
      width = Math.max(width, own.size());
      try {
        ColumnMatch.requireFew(own.size());
      } catch (Failure many) {
        throw new Failure(file.path() + ": " + many.getMessage(), many);
      }
    }
  }

  private Set<String> newKeySet() {
    keySets.add(new LinkedHashSet<>());
    return keySets.get(keySets.size() - 1);
  }

  Map<ColumnMatch.Name, ColumnSurvey> surveys() {
    return surveys;
  }

  /** Each different header, with the first file that has it. */
  Map<List<String>, SourceFile> headers() {
    return headers;
  }

  /** Each different list of names that a file has. */
  List<List<String>> names() {
    return headers.isEmpty()
        ? keySets.stream().map(List::copyOf).distinct().toList()
        : List.copyOf(headers.keySet());
  }

  long records() {
    return records;
  }
}
