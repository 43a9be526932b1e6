package dev.ladle.yaml;

/** A line of a file, counted from 1. */
public record Position(String file, int line) {
  @Override
  public String toString() {
    return file + ":" + line;
  }
}
