package dev.ladle.job;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Some of a loop's iterations, with secrets masked. */
public record LoopPage(int total, List<String> names, List<Iteration> iterations) {
  /** One row of the table, counted from 1. */
  public record Iteration(int index, Map<String, @Nullable String> variables) {}
}
