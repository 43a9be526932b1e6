package dev.ladle.pipeline.step;

@Kind(name = "result-output", group = "Output", help = "Passes rows to the next task or, in a pipeline used as a step, out of that step.")
public record ResultOutput() implements Step.Exit {
  @Override
  public Effect effect() {
    return Effect.WRITES;
  }

  @Override
  public Plan plan(StepContext context) throws IOException {
    Path file = context.commit().newRowsFile();
    context.commit().passOn(file);
    return ParquetFiles.writer(context.input(), file);
  }
}
