package dev.ladle.data.codec;

import dev.ladle.data.DayOrder;
import dev.ladle.data.DecimalMark;
import org.jspecify.annotations.Nullable;

/**
 * How a column's file writes what one cell leaves open, as in 1,500 and 01/02/2024. It is asked
 * only when such a cell turns up, on any thread.
 */
public interface Notation {
  /** For values that come from no file: a point begins a fraction. */
  Notation UNKNOWN =
      new Notation() {
        @Override
        public @Nullable DecimalMark mark(DecimalMark held) {
          return held == DecimalMark.POINT ? held : null;
        }

        @Override
        public @Nullable DayOrder order() {
          return null;
        }
      };

  /** The decimal mark for an ambiguous number that holds this mark; null if that stays open. */
  @Nullable DecimalMark mark(DecimalMark held);

  @Nullable DayOrder order();
}
