package dev.ladle.pipeline;

import dev.ladle.variable.Declarations;

/** Finds the pipeline that a step's {@code use} names. */
public interface PipelineLookup {
  record Called(Pipeline pipeline, Declarations declarations) {}

  /** Throws a {@link dev.ladle.core.Failure} if there is none. */
  Called find(Pipeline caller, String use);
}
