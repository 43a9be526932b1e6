package dev.ladle.catalog;

import dev.ladle.pipeline.Step;
import java.util.List;

/** The steps that read and write tables. */
final class TableSteps {
  static final List<Class<? extends Step>> ALL = List.of();

  private TableSteps() {}
}
