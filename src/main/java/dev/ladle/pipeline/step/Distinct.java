package dev.ladle.pipeline.step;

import dev.ladle.data.Columns;
import dev.ladle.pipeline.Plan;
import dev.ladle.pipeline.Step;
import dev.ladle.pipeline.StepContext;
import dev.ladle.pipeline.sql.Relation;
import dev.ladle.pipeline.sql.Sql;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;
import java.util.List;

@Kind(
    name = "distinct",
    group = "Transform",
    help = "Keeps one row of those with the same key, in the order in which the kept ones arrived.")
public record Distinct(
    @Option(value = "The columns that make the key; all if left out.", role = Option.Role.COLUMN)
        List<String> keys,
    @Option("Which row of a key stays.") Keep keep)
    implements Step {

  /** Which row of a key stays. */
  public enum Keep {
    FIRST,
    LAST
  }

  @Override
  public Plan plan(StepContext context) {
    Columns input = context.input();
    keys.forEach(input::indexOf);
    return new Plan.Sql(
        Relation.of(input, sources -> select(sources.store(0), input, keys, keep == Keep.LAST)));
  }

  static String select(Relation.Stored rows, Columns columns, List<String> keys, boolean last) {
    String key =
        Sql.list(
            (keys.isEmpty() ? columns.names() : keys)
                .stream().map(name -> Sql.name(columns.get(name).name())),
            "true");
    return "SELECT %1$s FROM %2$s WHERE %3$s IN (SELECT %4$s(%3$s) FROM %2$s GROUP BY %5$s) ORDER BY %3$s"
        .formatted(
            Sql.names(columns, Sql.ORIGIN),
            rows.table(),
            rows.row(),
            last ? "max" : "min",
            key.replaceFirst(", true$", ""));
  }
}
