package dev.ladle.pipeline.step;

@Kind(name = "result-input", group = "Input", help = "The rows that the task before passed on or, in a pipeline used as a step, that step's input.")
public record ResultInput() implements Step.Entrance {
  @Override
  public Inputs inputs() {
    return Inputs.NONE;
  }

  @Override
  public Plan plan(StepContext context) {
    return ParquetFiles.of(context.sql(), context.attempt().resultRows()).plan();
  }
}
