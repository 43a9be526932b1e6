package dev.ladle.connection.database;

import com.fasterxml.jackson.core.io.NumberOutput;

/** Checks values against a column. */
final class ColumnFit {
  private ColumnFit() {}

  /** The double that is written as the float is, so that 0.1 stays 0.1. */
  static double widen(float number) {
    return Double.parseDouble(NumberOutput.toString(number, true));
  }
}
