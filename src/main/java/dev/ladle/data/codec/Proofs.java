package dev.ladle.data.codec;

import dev.ladle.data.DayOrder;
import dev.ladle.data.DecimalMark;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The decimal marks and day orders that some cells can only be read with. */
public final class Proofs {
  private final Set<DecimalMark> marks = EnumSet.noneOf(DecimalMark.class);
  private final Set<DayOrder> orders = EnumSet.noneOf(DayOrder.class);
  private @Nullable DecimalMark lastMark;

  public void add(@Nullable DecimalMark mark) {
    if (mark != null && mark != lastMark) {
      marks.add(mark);
      lastMark = mark;
    }
  }

  void add(@Nullable DayOrder order) {
    if (order != null) {
      orders.add(order);
    }
  }

  public void add(Proofs other) {
    marks.addAll(other.marks);
    orders.addAll(other.orders);
  }

  public List<DecimalMark> marks() {
    return List.copyOf(marks);
  }

  public List<DayOrder> orders() {
    return List.copyOf(orders);
  }
}
