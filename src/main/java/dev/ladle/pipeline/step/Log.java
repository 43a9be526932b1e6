package dev.ladle.pipeline.step;

import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.pipeline.Plan;
import dev.ladle.pipeline.Step;
import dev.ladle.pipeline.StepContext;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

@Kind(
    name = "log",
    group = "Output",
    help = "Prints a line for each row, with its cells joined by |, and passes its rows on.")
public record Log(
    @Option(value = "Prints the columns' names first.", byDefault = "true") boolean header)
    implements Step {
  @Override
  public Effect effect() {
    return Effect.VISIBLE;
  }

  @Override
  public Plan plan(StepContext context) {
    Columns columns = context.input();
    return new Plan.Java(
        columns,
        columns,
        flow -> {
          if (header && columns.size() > 0) {
            context.output(List.of(String.join("|", columns.names())));
          }
          for (Row row = flow.next(); row != null; row = flow.next()) {
            StringJoiner line = new StringJoiner("|");
            for (int index = 0; index < row.size(); index++) {
              line.add(Objects.requireNonNullElse(row.text(index), ""));
            }
            context.output(List.of(line.toString()));
            flow.emit(row);
          }
        });
  }
}
