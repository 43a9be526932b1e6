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
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

@Kind(
    name = "sort",
    group = "Transform",
    help = "Orders rows. Ties keep their order, NULL comes last, and large inputs spill to disk.")
public record Sort(
    @Option(
            value = "The columns to order by, such as sku or total desc.",
            role = Option.Role.COLUMN,
            required = true)
        List<String> by)
    implements Step {
  private static final Pattern KEY =
      Pattern.compile("(?is)(.*?)(\\s+(?:asc|desc))?(\\s+nulls\\s+(?:first|last))?");

  @Override
  public Plan plan(StepContext context) {
    Columns input = context.input();
    // "sku, total desc" is two keys, unless a column has just that name.
    List<String> keys =
        by.stream()
            .flatMap(key -> input.has(key) ? Stream.of(key) : Stream.of(key.split(",")))
            .map(key -> order(key.strip(), input))
            .toList();
    return new Plan.Sql(
        Relation.of(
            input,
            sources -> {
              Relation.Stored rows = sources.store(0);
              return "SELECT "
                  + Sql.names(input, Sql.ORIGIN)
                  + " FROM "
                  + rows.table()
                  + " ORDER BY "
                  + Sql.list(keys.stream(), rows.row());
            }));
  }

  private static String order(String key, Columns input) {
    Matcher parts = KEY.matcher(key);
    if (input.has(key) || !parts.matches()) {
      return Sql.name(input.get(key).name()) + " NULLS LAST";
    }
    String name = input.get(parts.group(1).replaceFirst("^\"(.*)\"$", "$1")).name();
    return Sql.name(name)
        + Objects.requireNonNullElse(parts.group(2), "")
        + Objects.requireNonNullElse(parts.group(3), " NULLS LAST");
  }
}
