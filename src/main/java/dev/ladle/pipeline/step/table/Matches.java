package dev.ladle.pipeline.step.table;

import dev.ladle.data.BadValue;
import dev.ladle.data.Column;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.data.Values;
import dev.ladle.pipeline.Flow;
import dev.ladle.pipeline.step.table.TableLookup.OnMany;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs a table-lookup: gathers rows, asks for what is not remembered, and puts them out in order.
 */
final class Matches {
  private static final int MOST_QUESTIONS = 200;
  private static final long MOST_WAITING = 2 << 20;
  private static final long MOST_REMEMBERED = 16 << 20;

  private record Waiting(Row row, List<Row> matches) {}

  private final TableLookup step;
  private final Finder finder;
  private final Columns input;
  private final Flow flow;
  private final Map<String, List<Row>> remembered = new LinkedHashMap<>(16, 0.75f, true);
  private final List<String> questions = new ArrayList<>();
  private final List<List<Row>> answers = new ArrayList<>();
  private final List<Waiting> waiting = new ArrayList<>();
  private long waitingWeight;
  private long rememberedWeight;

  Matches(TableLookup step, Finder finder, Columns input, Flow flow) {
    this.step = step;
    this.finder = finder;
    this.input = input;
    this.flow = flow;
  }

  /** Such as: id '7', region 'jp'. */
  static String describe(Row row, Columns columns, List<Integer> places) {
    return places.stream()
        .map(place -> columns.get(place).name() + " " + BadValue.shown(row.get(place)))
        .collect(Collectors.joining(", "));
  }

  void run() {
    for (Row row; (row = flow.next()) != null; ) {
      try {
        waiting.add(new Waiting(row, answerTo(finder.question(row))));
      } catch (BadValue unfit) {
        flow.reject(row, unfit.getMessage());
      }
      waitingWeight += row.weight();
      if (questions.isEmpty()
          || questions.size() == MOST_QUESTIONS
          || waitingWeight > MOST_WAITING) {
        answer();
      }
    }
    answer();
  }

  /** The matches, which a new question has only after {@link #answer}. */
  private List<Row> answerTo(@Nullable String question) {
    List<Row> matches = question == null ? List.of() : remembered.get(question);
    if (matches != null) {
      return matches;
    }
    matches = new ArrayList<>(1);
    // A row that answers two equal keys of one query is given only to the first.
    if (step.cache() || !step.keys().isEmpty()) {
      remembered.put(question, matches);
    }
    questions.add(question);
    answers.add(matches);
    return matches;
  }

  private void answer() {
    if (!questions.isEmpty()) {
      flow.flush();
      finder.find(
          questions,
          (place, match) -> {
            if (step.onMany() == OnMany.ALL || answers.get(place).size() < 2) {
              answers.get(place).add(match);
            }
          });
      for (int place = 0; place < questions.size(); place++) {
        rememberedWeight += weight(questions.get(place), answers.get(place));
      }
      questions.clear();
      answers.clear();
      forgetOldest();
    }
    waiting.forEach(each -> putOut(each.row(), each.matches()));
    waiting.clear();
    waitingWeight = 0;
  }

  private static long weight(String question, List<Row> matches) {
    return 150 + question.length() + matches.stream().mapToLong(Row::weight).sum();
  }

  private void forgetOldest() {
    Iterator<Map.Entry<String, List<Row>>> oldest = remembered.entrySet().iterator();
    while (oldest.hasNext() && (!step.cache() || rememberedWeight > MOST_REMEMBERED)) {
      Map.Entry<String, List<Row>> entry = oldest.next();
      rememberedWeight -= weight(entry.getKey(), entry.getValue());
      oldest.remove();
    }
  }

  private void putOut(Row row, List<Row> matches) {
    if (matches.isEmpty()) {
      flow.miss();
      switch (step.onMiss()) {
        case KEEP ->
            flow.emit(
                row.with(
                    Arrays.copyOf(
                        row.cells(), row.size() + finder.added().size(), Object[].class)));
        case DROP -> {}
        case ERROR ->
            flow.reject(row, describe(row, input, finder.keys()) + " has no match in the database");
      }
    } else if (matches.size() > 1 && step.onMany() == OnMany.ERROR) {
      flow.reject(
          row,
          describe(row, input, finder.keys())
              + " matches several rows; set on-many: first or on-many: all");
    } else {
      List<Row> joined;
      try {
        joined =
            matches.stream()
                .limit(step.onMany() == OnMany.ALL ? Long.MAX_VALUE : 1)
                .map(match -> join(row, match))
                .toList();
      } catch (BadValue unfit) {
        flow.reject(row, unfit.getMessage() + "; give the column its type under types");
        return;
      }
      joined.forEach(flow::emit);
    }
  }

  private Row join(Row row, Row match) {
    @Nullable Object[] cells =
        Arrays.copyOf(row.cells(), row.size() + finder.added().size(), Object[].class);
    for (int index = 0; index < finder.added().size(); index++) {
      Column column = finder.added().get(index);
      Object value = match.get(index);
      try {
        cells[row.size() + index] =
            isOf(value, column.type()) ? value : Values.convert(value, column.type());
      } catch (BadValue unfit) {
        throw unfit.in(column.name());
      }
    }
    return row.with(cells);
  }

  /** A result's types may depend on its values, so one answer's may not be those of the step. */
  private static boolean isOf(@Nullable Object value, ColumnType type) {
    return switch (type.family()) {
      case TEXT, JSON -> value instanceof String;
      case INTEGER -> value instanceof Long;
      case DECIMAL ->
          value instanceof BigDecimal number
              && number.scale() == type.scale()
              && number.precision() <= type.precision();
      case DOUBLE -> value instanceof Double;
      case BOOLEAN -> value instanceof Boolean;
      case DATE -> value instanceof LocalDate;
      case TIME -> value instanceof LocalTime;
      case TIMESTAMP -> value instanceof LocalDateTime;
      case TIMESTAMPTZ -> value instanceof Instant;
      case BINARY -> value instanceof byte[];
    };
  }
}
