package dev.ladle.catalog;

import dev.ladle.pipeline.Step;
import java.util.List;

/** The steps that need no other system. */
final class CoreSteps {
  static final List<Class<? extends Step>> ALL = List.of();

  private CoreSteps() {}
}
