package dev.ladle.pipeline.scan;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One record of a file, as text.
 *
 * @param values by the reader's names; null or left off for NULL
 * @param flaw why the record is a bad row, if it is
 */
public record Cells(@Nullable String[] values, long line, @Nullable String flaw) {

  /** The most characters in a cell or a line. */
  public static final int MOST_CHARACTERS = 10_000_000;

  /** A cell's text; empty if it is NULL or missing. */
  String cell(int column) {
    return column < values.length ? Objects.requireNonNullElse(values[column], "") : "";
  }

  /** How many cells hold something. */
  int count() {
    return (int)
        IntStream.range(0, values.length).filter(column -> !cell(column).isBlank()).count();
  }

  /** The cells that hold something, less the spaces around it. */
  List<String> words() {
    return IntStream.range(0, values.length)
        .mapToObj(column -> cell(column).strip())
        .filter(cell -> !cell.isEmpty())
        .toList();
  }

  /** Whether an empty cell stands between two that hold something. */
  boolean hasGap() {
    return IntStream.range(1, filled())
        .anyMatch(column -> cell(column).isBlank() && !cell(column - 1).isBlank());
  }

  /** Its cells, for a message. */
  String joined() {
    return IntStream.range(0, values.length).mapToObj(this::cell).collect(Collectors.joining("|"));
  }

  /** How many cells there are up to the last that holds something. */
  int filled() {
    int count = values.length;
    while (count > 0 && cell(count - 1).isBlank()) {
      count--;
    }
    return count;
  }
}
