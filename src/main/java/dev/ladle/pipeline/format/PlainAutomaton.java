package dev.ladle.pipeline.format;

import dev.ladle.pipeline.format.PlainGrammar.State;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A {@link PlainGrammar} as a table of moves, filled in as they are met, so that a byte costs one
 * look-up and no branch. A state is where its row begins. For one thread.
 */
final class PlainAutomaton {
  static final int NO = -1;

  /** Longer than a byte has values, so that the rows' digits do not share one set of the cache. */
  private static final int ROW = 272;

  /** Where a move that is not filled in yet leads. Like {@link #DEAD}, it is never left. */
  private static final int UNKNOWN = 0;

  private static final int DEAD = ROW;
  private static final int START = 2 * ROW;
  private static final int LANES = 4;
  private static final int STRETCH = 256;

  private final PlainGrammar grammar;
  private final long mostStates;
  private final List<State> states = new ArrayList<>();
  private final Map<State, Integer> rows = new HashMap<>();
  private int[] moves = new int[1 << 16];

  /** A file that would need more than {@code mostBytes} of table is taken as not plain. */
  PlainAutomaton(PlainGrammar grammar, long mostBytes) {
    this.grammar = grammar;
    this.mostStates = Long.highestOneBit(mostBytes) / (Integer.BYTES * ROW) - 2;
    Arrays.fill(moves, DEAD, DEAD + ROW, DEAD);
    rowOf(PlainGrammar.START);
  }

  /**
   * How many of the bytes, which start at a record, are whole plain records; {@link #NO} if a
   * record is not plain.
   */
  int records(byte[] bytes, int length) {
    int[] bounds = new int[LANES + 1];
    for (int lane = 1; lane <= LANES; lane++) {
      int at = length / LANES * lane + length % LANES;
      while (at > bounds[lane - 1] && bytes[at - 1] != '\n') {
        at--;
      }
      bounds[lane] = at;
    }
    if (areRecords(bytes, bounds)) {
      return bounds[LANES];
    }
    // A lane may have begun inside a quoted cell.
    int whole = 0;
    for (int at = 0, state = START; at < length; ) {
      state = move(state, bytes[at++]);
      if (state == DEAD) {
        return NO;
      }
      whole = state == START ? at : whole;
    }
    return whole;
  }

  /** Each look-up waits for the one before it, so several lanes of lines are walked abreast. */
  private boolean areRecords(byte[] bytes, int[] bounds) {
    int shortest = Integer.MAX_VALUE;
    for (int lane = 0; lane < LANES; lane++) {
      shortest = Math.min(shortest, bounds[lane + 1] - bounds[lane]);
    }
    int[] before = {START, START, START, START};
    int[] after = new int[LANES];
    int done = 0;
    for (; done + STRETCH <= shortest; done += STRETCH) {
      abreast(bytes, bounds, done, before, after);
      for (int lane = 0; lane < LANES; lane++) {
        int from = bounds[lane] + done;
        before[lane] =
            after[lane] == UNKNOWN ? walk(before[lane], bytes, from, from + STRETCH) : after[lane];
      }
    }
    for (int lane = 0; lane < LANES; lane++) {
      if (walk(before[lane], bytes, bounds[lane] + done, bounds[lane + 1]) != START) {
        return false;
      }
    }
    return true;
  }

  private void abreast(byte[] bytes, int[] bounds, int done, int[] before, int[] after) {
    int[] table = moves;
    // The length is a power of two, so the mask changes no index; it spares the bounds check.
    int mask = table.length - 1;
    int first = before[0];
    int second = before[1];
    int third = before[2];
    int fourth = before[3];
    int toSecond = bounds[1];
    int toThird = bounds[2];
    int toFourth = bounds[3];
    for (int at = done; at < done + STRETCH; at++) {
      first = table[(first + (bytes[at] & 0xff)) & mask];
      second = table[(second + (bytes[at + toSecond] & 0xff)) & mask];
      third = table[(third + (bytes[at + toThird] & 0xff)) & mask];
      fourth = table[(fourth + (bytes[at + toFourth] & 0xff)) & mask];
    }
    after[0] = first;
    after[1] = second;
    after[2] = third;
    after[3] = fourth;
  }

  private int walk(int start, byte[] bytes, int from, int until) {
    int state = start;
    for (int at = from; at < until; at++) {
      state = move(state, bytes[at]);
    }
    return state;
  }

  private int move(int state, byte b) {
    int next = moves[state + (b & 0xff)];
    return next == UNKNOWN ? learn(state, b & 0xff) : next;
  }

  private int learn(int state, int b) {
    State next = grammar.next(states.get((state - START) / ROW), b);
    int row = next == null || states.size() >= mostStates ? DEAD : rowOf(next);
    moves[state + b] = row;
    return row;
  }

  private int rowOf(State state) {
    Integer known = rows.get(state);
    if (known != null) {
      return known;
    }
    int row = START + states.size() * ROW;
    if (row + ROW > moves.length) {
      moves = Arrays.copyOf(moves, 2 * moves.length);
    }
    states.add(state);
    rows.put(state, row);
    return row;
  }
}
