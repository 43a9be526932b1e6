package dev.ladle.pipeline;

import dev.ladle.data.Row;
import org.jspecify.annotations.Nullable;

/** A Java step's rows in and out. Any call may throw to stop the step; let that pass. */
public interface Flow {
  /** The next row of the first input, or null after the last. */
  default @Nullable Row next() {
    return next(0);
  }

  @Nullable Row next(int input);

  /** Puts out and counts a row. An output calls it for each row that it wrote. */
  void emit(Row row);

  /** Puts a row out by one of {@link Step#outlets}. */
  void emit(String outlet, Row row);

  /**
   * Reports a bad row, which has the plan's error columns. It fails the pipeline unless bad rows
   * are tolerated.
   */
  void reject(Row row, String reason);

  /** Counts a row that a lookup found no match for. */
  void miss();

  /**
   * Sends on what was put out so far. Call it before a slow wait; reading input does so by itself.
   */
  void flush();
}
