package dev.ladle.pipeline.format;

import java.time.Month;
import java.time.Year;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a plain record is, a byte at a time. States that no later byte could tell apart are equal,
 * so a file of any length visits only a few.
 */
final class PlainGrammar {
  /** What every cell of a column must be. */
  enum Rule {
    EMPTY,
    TEXT,
    NUMBER,
    DATE,
    TIMESTAMP,
    BOOLEAN
  }

  /** For a number, its most digits before and after the point. */
  record Check(Rule rule, int whole, int scale) {}

  /** Where in a cell a byte falls. */
  enum Place {
    BEFORE,
    BARE,
    OPENED,
    QUOTED,
    CLOSED,
    AFTER_CR
  }

  /**
   * @param seen a stand-in for the cell so far; of text, only an unfinished character
   * @param filled whether the record holds more than spaces, without which Ladle passes over it
   */
  record State(int column, Place place, String seen, boolean filled) {
    State at(Place next, String text) {
      return new State(column, next, text, filled);
    }
  }

  static final State START = new State(0, Place.BEFORE, "", false);

  /** A stand-in for any time, whose zeros mark digits. */
  private static final String TIME = "2000-01-01 00:00:00.000000";

  private static final int DATE_LENGTH = 10;
  private static final int TIME_LENGTH = 19;

  private final List<Check> checks;
  private final int delimiter;
  private final boolean crlf;

  PlainGrammar(List<Check> checks, byte delimiter, boolean crlf) {
    this.checks = checks;
    this.delimiter = delimiter;
    this.crlf = crlf;
  }

  byte[] lineEnd() {
    return crlf ? new byte[] {'\r', '\n'} : new byte[] {'\n'};
  }

  /** The state after an unsigned byte; null if the record is not plain. */
  @Nullable State next(State state, int b) {
    boolean text = checks.get(state.column()).rule() == Rule.TEXT;
    return switch (state.place()) {
      case AFTER_CR -> b == '\n' ? START : null;
      case OPENED, QUOTED -> {
        if (b != '"') {
          yield inside(state, Place.QUOTED, b);
        }
        boolean filled = state.filled() || state.place() == Place.OPENED;
        yield isWhole(state) ? new State(state.column(), Place.CLOSED, "", filled) : null;
      }
      case CLOSED -> b == '"' && text ? inside(state, Place.QUOTED, b) : after(state, b);
      case BEFORE, BARE -> {
        if (b == delimiter || b == '\r' || b == '\n') {
          yield state.place() == Place.BEFORE || isWhole(state) ? after(state, b) : null;
        } else if (b == '"') {
          yield state.place() == Place.BEFORE ? state.at(Place.OPENED, "") : null;
        }
        yield b >= ' ' || b == '\t' ? inside(state, Place.BARE, b) : null;
      }
    };
  }

  /** Takes the byte that follows a cell. */
  private @Nullable State after(State state, int b) {
    boolean last = state.column() == checks.size() - 1;
    if (b == delimiter) {
      return last ? null : new State(state.column() + 1, Place.BEFORE, "", state.filled());
    }
    // With one column, DuckDB reads a blank line as a NULL.
    boolean ends = last ? state.filled() : state.equals(START);
    if (!ends || b != lineEnd()[0]) {
      return null;
    }
    return crlf ? START.at(Place.AFTER_CR, "") : START;
  }

  private @Nullable State inside(State state, Place place, int b) {
    Check check = checks.get(state.column());
    String seen =
        switch (check.rule()) {
          case EMPTY -> null;
          case TEXT -> character(state.seen(), b);
          case NUMBER -> number(state.seen(), (char) b, check);
          case DATE -> state.seen().length() < DATE_LENGTH ? time(state.seen(), (char) b) : null;
          case TIMESTAMP -> time(state.seen(), (char) b);
          case BOOLEAN -> {
            String word = (state.seen() + (char) b).toLowerCase(Locale.ROOT);
            yield "true".startsWith(word) || "false".startsWith(word) ? word : null;
          }
        };
    return seen == null ? null : new State(state.column(), place, seen, state.filled() || b > ' ');
  }

  /** Whether the cell may end here. */
  private boolean isWhole(State state) {
    String seen = state.seen();
    return switch (checks.get(state.column()).rule()) {
      case EMPTY -> false;
      case TEXT -> seen.isEmpty();
      case NUMBER -> (seen.endsWith("0") || seen.endsWith("1")) && !seen.equals("-0");
      case DATE -> seen.length() == DATE_LENGTH;
      case TIMESTAMP -> seen.length() >= TIME_LENGTH && !seen.endsWith(".");
      case BOOLEAN -> seen.equals("true") || seen.equals("false");
    };
  }

  /** UTF-8. What is owed holds the least and the greatest value of each byte still to come. */
  private static @Nullable String character(String owed, int b) {
    if (!owed.isEmpty()) {
      return b >= owed.charAt(0) && b <= owed.charAt(1) ? owed.substring(2) : null;
    } else if (b < 0xc2 || b > 0xf4) {
      return b > 0 && b < 0x80 ? "" : null;
    }
    char least = (char) (b == 0xe0 ? 0xa0 : b == 0xf0 ? 0x90 : 0x80);
    char greatest = (char) (b == 0xed ? 0x9f : b == 0xf4 ? 0x8f : 0xbf);
    return String.valueOf(least)
        + greatest
        + "\u0080\u00bf".repeat(b < 0xe0 ? 0 : b < 0xf0 ? 1 : 2);
  }

  /** Digits stand in as 1, but for a zero in front; a fraction forgets what came before it. */
  private static @Nullable String number(String seen, char c, Check check) {
    boolean digit = c >= '0' && c <= '9';
    if (seen.startsWith(".")) {
      return digit && seen.length() <= check.scale() ? seen + "1" : null;
    } else if (seen.isEmpty() || seen.equals("-")) {
      if (digit && check.whole() > 0) {
        return c == '0' ? seen + c : "1";
      }
      return c == '-' && seen.isEmpty() ? "-" : null;
    } else if (c == '.') {
      return ".";
    }
    return digit && seen.startsWith("1") && seen.length() < check.whole() ? seen + "1" : null;
  }

  /** Each field is checked as it ends, and then gives way to one that allows the same rest. */
  private static @Nullable String time(String seen, char c) {
    if (seen.length() == TIME.length()) {
      return null;
    }
    char expected = TIME.charAt(seen.length());
    if (!Character.isDigit(expected)) {
      return onlyIf(c == expected || (c == 'T' && expected == ' '), seen + expected);
    } else if (c < '0' || c > '9') {
      return null;
    }
    String text = seen + c;
    int length = text.length();
    String model = TIME.substring(0, length);
    return switch (length) {
      case 4 -> {
        int year = Integer.parseInt(text);
        yield onlyIf(year >= 100, Year.isLeap(year) ? "2000" : "2001");
      }
      case 7 -> {
        int month = lastTwo(text);
        if (month < 1 || month > 12) {
          yield null;
        }
        yield month == 2 ? text : Month.of(month).maxLength() == 31 ? "2000-01" : "2000-04";
      }
      case DATE_LENGTH -> {
        int days = Month.of(lastTwo(text.substring(0, 7))).length(text.startsWith("2000"));
        yield onlyIf(lastTwo(text) >= 1 && lastTwo(text) <= days, model);
      }
      case 13 -> onlyIf(lastTwo(text) < 24, model);
      case 15, 18 -> onlyIf(c < '6', model);
      default -> length < 13 ? text : model;
    };
  }

  private static @Nullable String onlyIf(boolean valid, String seen) {
    return valid ? seen : null;
  }

  private static int lastTwo(String digits) {
    return Integer.parseInt(digits.substring(digits.length() - 2));
  }
}
