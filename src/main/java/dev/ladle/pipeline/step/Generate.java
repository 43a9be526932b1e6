package dev.ladle.pipeline.step;

@Kind(name = "generate", group = "Input", help = "Counts: one integer column n, from 1.")
public record Generate(@Option("How many rows.") long count) implements Step {
  @Override
  public Inputs inputs() {
    return Inputs.NONE;
  }

  @Override
  public Plan plan(StepContext context) {
    String select = "SELECT range + 1 AS n, " + Sql.NO_ORIGIN + " FROM range(" + count + ")";
    return new Plan.Sql(Relation.of(Columns.of(new Column("n", ColumnType.INTEGER)), sources -> select));
  }
}
