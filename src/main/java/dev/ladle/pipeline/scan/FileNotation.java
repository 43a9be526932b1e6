package dev.ladle.pipeline.scan;

import dev.ladle.core.Failure;
import dev.ladle.data.DayOrder;
import dev.ladle.data.DecimalMark;
import dev.ladle.data.codec.Notation;
import dev.ladle.data.codec.Proofs;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Settles a declared column's 1,500 or 01/02/2024 by what its other cells prove, or else the files'
 * other columns. The files are looked at only once such a cell turns up, and only as far as the
 * first proof; so if the column later proves the opposite, the step fails.
 */
final class FileNotation implements Notation {
  /** What the files' cells prove, as far as the first that proves anything of one kind. */
  interface Evidence {
    /** The proofs of this column if it has any, and else those of the others. */
    <T> List<T> of(int column, Question<T> question);
  }

  /** Asks proofs for their marks or their orders. */
  record Question<T>(Function<Proofs, List<T>> answers) {
    static final Question<DecimalMark> MARK = new Question<>(Proofs::marks);
    static final Question<DayOrder> ORDER = new Question<>(Proofs::orders);
  }

  private final String name;
  private final int column;
  private final Evidence evidence;
  private final boolean pointsMayGroup;
  private final Proofs seen = new Proofs();
  private volatile @Nullable List<DecimalMark> marks;
  private volatile @Nullable List<DayOrder> orders;

  /**
   * @param pointsMayGroup whether 1.500 stays open if nothing proves a mark
   */
  FileNotation(String name, int column, Evidence evidence, boolean pointsMayGroup) {
    this.name = name;
    this.column = column;
    this.evidence = evidence;
    this.pointsMayGroup = pointsMayGroup;
  }

  @Override
  public @Nullable DecimalMark mark(DecimalMark held) {
    List<DecimalMark> proven = marks;
    if (proven == null) {
      proven = evidence.of(column, Question.MARK);
      marks = proven;
    }
    return proven.isEmpty() && !pointsMayGroup ? UNKNOWN.mark(held) : only(proven);
  }

  @Override
  public @Nullable DayOrder order() {
    List<DayOrder> proven = orders;
    if (proven == null) {
      proven = evidence.of(column, Question.ORDER);
      orders = proven;
    }
    return only(proven);
  }

  private static <T> @Nullable T only(List<T> proven) {
    return proven.size() == 1 ? proven.get(0) : null;
  }

  /** Adds what some cells that have been read prove. For one thread. */
  void saw(Proofs proofs) {
    seen.add(proofs);
    if (contradicts(marks, seen::marks)) {
      throw new Failure(
          "column '%s' has numbers such as 1.500 or 1,500, and others disagree on whether a point or a comma begins a fraction; give the column decimal-mark: point or decimal-mark: comma"
              .formatted(name));
    } else if (contradicts(orders, seen::orders)) {
      throw new Failure(
          "column '%s' has dates that disagree on whether they are day-first or month-first; give the column a format, such as {type: date, format: \"%%d/%%m/%%Y\"}"
              .formatted(name));
    }
  }

  private static <T> boolean contradicts(@Nullable List<T> settled, Supplier<List<T>> proven) {
    return settled != null && settled.size() == 1 && !settled.containsAll(proven.get());
  }
}
