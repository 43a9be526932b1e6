package dev.ladle.pipeline.format.excel;

/**
 * A cell that holds something.
 *
 * @param column from 0
 * @param text its value as the workbook saves it
 * @param computed whether a formula gave it
 */
public record Cell(int column, Kind kind, String text, NumberFormat format, boolean computed) {
  static final int MOST_COLUMNS = 16_384;

  /** What a cell's text is. */
  public enum Kind {
    TEXT,
    /** Perhaps a count of days, if its format says so. */
    NUMBER,
    /** A date or time in ISO 8601. */
    MOMENT,
    /** true or false. */
    TRUTH,
    ERROR,
    /** A formula with no saved value. */
    UNSAVED
  }

  /** Such as B7. */
  String address(int row) {
    return letters(column) + row;
  }

  static String letters(int column) {
    return (column < 26 ? "" : letters(column / 26 - 1)) + (char) ('A' + column % 26);
  }

  /** The column of an address such as B7; -1 if it has no letters. */
  static int columnOf(String address) {
    int column = 0;
    for (int at = 0; at < address.length() && column <= MOST_COLUMNS; at++) {
      int letter = (address.charAt(at) | 0x20) - 'a';
      if (letter >= 0 && letter < 26) {
        column = 26 * column + letter + 1;
      } else if (column > 0) {
        break;
      }
    }
    return column - 1;
  }
}
