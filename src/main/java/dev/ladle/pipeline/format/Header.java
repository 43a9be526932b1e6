package dev.ladle.pipeline.format;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the header among a file's first records, below any title. */
final class Header {
  static final int MOST_COLUMNS = 10_000;

  /** How many records are looked at. */
  static final int SAMPLE = 200;

  private static final int MOST_TITLE_LINES = 20;
  private static final Pattern VALUE = Pattern.compile("[-+(]?\\d[\\d.,:/ T-]*[%)]?");

  private Header() {}

  /** A name less its case, spaces and joining marks. */
  static String loose(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFKC)
        .toLowerCase(Locale.ROOT)
        .replaceAll("[\\s_-]+", "");
  }

  /**
   * A header such as "Order ID" is the known column order_id, unless another header is that
   * exactly.
   */
  static Optional<String> knownAs(String written, List<String> headers, List<String> known) {
    return known.stream()
        .filter(written::equalsIgnoreCase)
        .findFirst()
        .or(
            () ->
                known.stream()
                    .filter(
                        name ->
                            loose(name).equals(loose(written))
                                && headers.stream().noneMatch(name::equalsIgnoreCase))
                    .findFirst());
  }

  /** The names in the first {@code count} cells; an empty one is named by its place. */
  static List<String> names(Cells header, int count) {
    List<String> names = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      String name = cell(header, index).replaceAll("[\\s\\u00a0\\u3000]+", " ").strip();
      names.add(name.isEmpty() ? "column" + (index + 1) : name);
    }
    return names;
  }

  private static String cell(Cells record, int index) {
    return index < record.values().length
        ? Objects.requireNonNullElse(record.values()[index], "")
        : "";
  }

  /** The most common value, and the largest of those. */
  static int commonest(IntStream values) {
    Map<Integer, Long> counts =
        values.boxed().collect(Collectors.groupingBy(value -> value, Collectors.counting()));
    return counts.keySet().stream()
        .max(Comparator.<Integer, Long>comparing(counts::get).thenComparing(value -> value))
        .orElse(0);
  }

  /**
   * The header's place among records that are not empty. What stands above it is taken for a title
   * only on evidence, since a wrong guess would lose a row. {@code wordsSuffice} takes a lone
   * phrase for evidence.
   */
  static int find(List<Cells> records, Collection<String> declared, boolean wordsSuffice) {
    int limit = Math.min(records.size(), MOST_TITLE_LINES);
    for (int place = 0; place < limit && !declared.isEmpty(); place++) {
      Set<String> names =
          names(records.get(place), records.get(place).filled()).stream()
              .map(Header::loose)
              .collect(Collectors.toSet());
      if (declared.stream().map(Header::loose).allMatch(names::contains)) {
        return place;
      }
    }
    int width = commonest(records.stream().mapToInt(Cells::filled));
    int place = 0;
    while (place < limit
        && (records.get(place).filled() < width
            || (width > 1
                && count(records.get(place)) == 1
                && !cell(records.get(place), 0).isBlank()))) {
      place++;
    }
    if (width == 1
        && records.size() > 2
        && records.get(0).filled() == 1
        && headsValues(records, 1)
        && isSetApart(records, 1)) {
      return 1;
    }
    if (place == 0 || place == limit || !isNames(records.get(place))) {
      return 0;
    }
    boolean sentences =
        records.subList(0, place).stream()
            .allMatch(
                title ->
                    count(title) == 1
                        && (width > 2 || !cell(title, title.filled() - 1).matches("\\w+")));
    return (sentences && wordsSuffice) || isSetApart(records, place) || headsValues(records, place)
        ? place
        : 0;
  }

  private static long count(Cells record) {
    return IntStream.range(0, record.filled())
        .filter(index -> !cell(record, index).isBlank())
        .count();
  }

  private static boolean isValue(String cell) {
    return VALUE.matcher(cell.strip()).matches();
  }

  private static boolean isNames(Cells record) {
    return IntStream.range(0, record.filled()).noneMatch(index -> isValue(cell(record, index)));
  }

  /** Whether an empty line stands above the record, in a file that has none below it. */
  private static boolean isSetApart(List<Cells> records, int place) {
    return records.get(place).line() > records.get(place - 1).line() + 1
        && (place + 1 == records.size()
            || records.get(place + 1).line() == records.get(place).line() + 1);
  }

  /** Whether some word of the record has only numbers or dates below it. */
  private static boolean headsValues(List<Cells> records, int place) {
    List<Cells> below = records.subList(place + 1, records.size());
    return isNames(records.get(place))
        && IntStream.range(0, records.get(place).filled())
            .filter(index -> !cell(records.get(place), index).isBlank())
            .anyMatch(
                index -> {
                  List<String> cells =
                      below.stream()
                          .map(record -> cell(record, index))
                          .filter(cell -> !cell.isBlank())
                          .toList();
                  return !cells.isEmpty() && cells.stream().allMatch(Header::isValue);
                });
  }
}
