package dev.ladle.pipeline.step;

@Kind(name = "compute", group = "Transform", help = "Adds columns, or replaces them in place. An expression sees those above it.")
public record Compute(@Option(value = "Each column's name and SQL expression.", role = Option.Role.EXPRESSION, required = true) Map<String, Template> columns) implements Step {
  @Override
  public Plan plan(StepContext context) {
    Calculation calculation = new Calculation(context.sql(), context.input());
    columns.forEach(calculation::set);
    return new Plan.Sql(calculation.relation(null, null));
  }
}
