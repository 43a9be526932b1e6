package dev.ladle.data.codec;

/** What a file says that a cell is. Blocks of cells keep these as bytes. */
public final class CellKind {
  public static final byte NULL = 0;

  /** Text of which the file says nothing, as in CSV. */
  public static final byte WRITTEN = 1;

  /** A string, in a file that also has real numbers. */
  public static final byte STRING = 2;

  /** A real number, date or truth, in Ladle's own spelling. */
  public static final byte VALUE = 3;

  /** A real number that is too large or small for a decimal. */
  public static final byte DOUBLE = 4;

  /** A valid JSON object or array. */
  public static final byte JSON = 5;

  private CellKind() {}
}
