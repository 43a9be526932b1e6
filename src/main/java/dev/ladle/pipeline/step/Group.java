package dev.ladle.pipeline.step;

import dev.ladle.yaml.Option.Role;

@Kind(name = "group", group = "Transform", help = "One row for each group, with sums, counts and other aggregates.")
public record Group(
    @Option(value = "The columns that make a group; the whole input is one if left out.", role = Role.COLUMN) List<String> by,
    @Option(value = "Each column's name and SQL aggregate, such as sum(total).", role = Role.EXPRESSION) Map<String, Template> columns)
    implements Step, Checked {

  @Override
  public void check(Objections objections) {
    if (by.isEmpty() && columns.isEmpty()) {
      objections.add("by", "group needs by, columns or both");
    }
  }

  @Override
  public Plan plan(StepContext context) {
    Aggregation aggregation = new Aggregation(context.sql(), context.input(), by);
    columns.forEach((name, aggregate) -> aggregation.add(name, Sql.enclosed(aggregate)));
    return new Plan.Sql(aggregation.relation(UnaryOperator.identity()));
  }
}
