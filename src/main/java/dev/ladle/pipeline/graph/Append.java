package dev.ladle.pipeline.graph;

import dev.ladle.data.Column;
import dev.ladle.data.Columns;
import dev.ladle.pipeline.Plan;
import dev.ladle.pipeline.Step;
import dev.ladle.pipeline.StepContext;
import dev.ladle.pipeline.sql.Relation;
import dev.ladle.pipeline.sql.Sql;
import java.util.StringJoiner;

/** Its inputs one after another, with columns matched by name. With one input it passes rows on. */
record Append() implements Step {
  @Override
  public Plan plan(StepContext context) {
    Columns all = Columns.NONE;
    for (StepContext.Input input : context.inputs()) {
      for (Column column : input.columns()) {
        Column known = all.has(column.name()) ? all.get(column.name()) : column;
        all = all.with(new Column(known.name(), known.type().union(column.type())));
      }
    }
    Columns columns = all;
    return new Plan.Sql(
        Relation.of(
            columns,
            sources -> {
              StringJoiner union =
                  new StringJoiner(" UNION ALL ")
                      .setEmptyValue("SELECT " + Sql.NO_ORIGIN + " LIMIT 0");
              for (int index = 0; index < context.inputs().size(); index++) {
                Columns own = context.inputs().get(index).columns();
                union.add(
                    "SELECT "
                        + Sql.list(
                            columns.list().stream().map(column -> cell(column, own)), Sql.ORIGIN)
                        + " FROM "
                        + sources.stream(index));
              }
              return union.toString();
            }));
  }

  private static String cell(Column column, Columns own) {
    String name = Sql.name(column.name());
    return (own.has(column.name())
            ? Sql.widen(name, own.get(column.name()).type(), column.type())
            : Sql.literal(null, column.type()))
        + " AS "
        + name;
  }
}
