package dev.ladle.pipeline.step;

import dev.ladle.pipeline.Plan;
import dev.ladle.pipeline.Step;
import dev.ladle.pipeline.StepContext;
import dev.ladle.pipeline.sql.Calculation;
import dev.ladle.variable.Template;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;
import java.util.Map;

@Kind(
    name = "compute",
    group = "Transform",
    help = "Adds columns, or replaces them in place. An expression sees those above it.")
public record Compute(
    @Option(
            value = "Each column's name and SQL expression.",
            role = Option.Role.EXPRESSION,
            required = true)
        Map<String, Template> columns)
    implements Step {
  @Override
  public boolean needsOrder(boolean ownOrderMatters) {
    return ownOrderMatters || columns.values().stream().anyMatch(Calculation::seesOtherRows);
  }

  @Override
  public Plan plan(StepContext context) {
    Calculation calculation = new Calculation(context.sql(), context.input());
    columns.forEach(calculation::set);
    return new Plan.Sql(calculation.relation(null, null));
  }
}
