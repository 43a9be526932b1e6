package dev.ladle.pipeline.step;

import dev.ladle.data.Columns;
import dev.ladle.pipeline.Plan;
import dev.ladle.pipeline.Step;
import dev.ladle.pipeline.StepContext;
import dev.ladle.pipeline.sql.Relation;
import dev.ladle.pipeline.sql.Sql;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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

  /** Fewer rows are sorted in less time than a query takes. */
  private static final int LEAST_LOOKED_AT = 50_000;

  private record Key(String name, boolean descending, String nulls) {
    String sql() {
      return name + (descending ? " DESC" : "") + nulls;
    }
  }

  @Override
  public Plan plan(StepContext context) {
    Columns input = context.input();
    // "sku, total desc" is two keys, unless a column has just that name.
    List<Key> keys =
        by.stream()
            .flatMap(key -> input.has(key) ? Stream.of(key) : Stream.of(key.split(",")))
            .map(key -> order(key.strip(), input))
            .toList();
    return new Plan.Sql(
        Relation.of(
            input,
            sources -> {
              Relation.Stored rows = sources.store(0);
              List<Key> needed = new ArrayList<>(keys);
              while (!needed.isEmpty() && isInOrder(rows, needed.get(needed.size() - 1), sources)) {
                needed.remove(needed.size() - 1);
              }
              return "SELECT "
                  + Sql.names(input, Sql.ORIGIN)
                  + " FROM "
                  + rows.table()
                  + " ORDER BY "
                  + Sql.list(needed.stream().map(Key::sql), rows.tieBreaker());
            }));
  }

  /**
   * Rows often arrive in the order of a last key, such as an id or a time. The tie-breaker then
   * stands for it, and shorter keys sort much faster. The look ends at the first row out of order.
   */
  private static boolean isInOrder(Relation.Stored rows, Key key, Relation.Sources sources) {
    String misplaced =
        """
        SELECT count(*) FROM (
          FROM (SELECT %1$s AS v, %2$s AS r, lag(%1$s) OVER () AS v0, lag(%2$s) OVER () AS r0 FROM %3$s)
          WHERE v IS NULL OR v %4$s v0 OR r < r0 LIMIT 1)
        """
            .formatted(key.name(), rows.row(), rows.table(), key.descending() ? ">" : "<");
    return rows.rows() >= LEAST_LOOKED_AT && sources.number(misplaced) == 0;
  }

  private static Key order(String key, Columns input) {
    Matcher parts = KEY.matcher(key);
    if (input.has(key) || !parts.matches()) {
      return new Key(Sql.name(input.get(key).name()), false, " NULLS LAST");
    }
    return new Key(
        Sql.name(input.get(parts.group(1).replaceFirst("^\"(.*)\"$", "$1")).name()),
        Objects.requireNonNullElse(parts.group(2), "").toLowerCase(Locale.ROOT).endsWith("desc"),
        Objects.requireNonNullElse(parts.group(3), " NULLS LAST"));
  }
}
