package dev.ladle.pipeline.sql;

import dev.ladle.core.Failure;
import dev.ladle.data.BadValue;
import dev.ladle.data.Column;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.variable.SqlSyntax;
import dev.ladle.variable.Template;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A step that works out users' expressions row by row. Each is guarded, so that one that fails
 * makes a bad row; working out that row again without the guard gives the reason.
 */
public final class Calculation {
  /**
   * A step's own reason for a bad row: an expression that is NULL for a good one, and the words for
   * its value.
   */
  public record Breach(String expression, BiFunction<String, Row, String> words) {}

  /** An expression's value, in a hidden column. */
  private record Result(String column, ColumnType type) {}

  private record Term(
      String label,
      String column,
      String expression,
      boolean guarded,
      @Nullable String shownAs,
      boolean replaces) {}

  private static final Pattern REORDERING = Pattern.compile("(?i)\\b(over|select|from)\\b");

  private static final int MOST_EXPLAINED = 1000;

  private final SqlEngine engine;
  private final Columns input;
  private final List<Term> terms = new ArrayList<>();
  private final Map<String, String> originals = new HashMap<>();
  private final AtomicInteger explained = new AtomicInteger();
  private Columns columns;
  private boolean fallible;
  private boolean reorders;

  public Calculation(SqlEngine engine, Columns input) {
    this.engine = engine;
    this.input = input;
    this.columns = input;
  }

  /** Whether an expression may hold a window or a subquery. */
  public static boolean seesOtherRows(Template expression) {
    return Sql.mentions(expression.sql(SqlSyntax.DUCKDB), REORDERING);
  }

  /** Adds a column or replaces it in place, for later expressions too. */
  public void set(String name, Template expression) {
    String spelt = columns.has(name) ? columns.get(name).name() : name;
    Result result = add("column '" + name + "'", Sql.enclosed(expression), spelt);
    if (input.has(name)) {
      originals.putIfAbsent(spelt, result.column() + "_was");
    }
    columns = columns.with(new Column(spelt, result.type()));
  }

  /** Works out a condition, which is left alone in rows where {@code unless} holds. */
  public String condition(String label, Template expression, @Nullable String unless) {
    String sql = Sql.enclosed(expression);
    Result result =
        add(
            label,
            unless == null ? sql : "(CASE WHEN " + unless + " THEN NULL ELSE " + sql + " END)",
            null);
    if (!result.type().equals(ColumnType.BOOLEAN) && !result.type().isBlank()) {
      throw new Failure(
          "%s must be a condition, such as amount > 0, but '%s' gives %s"
              .formatted(label, expression.source(), result.type()));
    }
    return result.column();
  }

  private Result add(String label, String sql, @Nullable String shownAs) {
    Described described = new Described(label, "VARCHAR");
    boolean guarded = false;
    if (Sql.constantText(sql).isEmpty()) {
      String from = " FROM " + Sql.untyped(Sql.nulls(withHidden()), columns);
      try {
        described = engine.describe("SELECT try({r: " + sql + "}).r" + from).get(0);
        guarded = true;
      } catch (SqlFailure unguardable) {
        // A random value, a subquery or a window cannot be guarded; anything else fails again here.
        described = describeBare(label, sql, from);
        fallible = true;
        reorders |= Sql.mentions(sql, REORDERING);
      }
    }
    Term term =
        new Term(
            label,
            Sql.HIDDEN + terms.size(),
            described.type().isBlank() ? "NULL" : described.cast(sql),
            guarded,
            shownAs,
            shownAs != null && columns.has(shownAs));
    terms.add(term);
    return new Result(term.column(), described.type());
  }

  /** Earlier conditions can stand in a later one's {@code unless}. */
  private Columns withHidden() {
    Columns all = columns;
    for (Term term : terms) {
      all = term.shownAs() == null ? all.with(new Column(term.column(), ColumnType.BOOLEAN)) : all;
    }
    return all;
  }

  private Described describeBare(String label, String sql, String from) {
    try {
      // Beside a plain column, an aggregate is refused.
      return engine.describe("SELECT " + sql + ", " + Sql.ORIGIN + from).get(0);
    } catch (SqlFailure wrong) {
      String reason =
          wrong.getMessage().contains("GROUP BY clause")
              ? "an aggregate such as sum() belongs in a group step"
              : wrong.among(columns);
      throw new Failure(label + ": " + reason, wrong);
    }
  }

  /**
   * @param route the expression for {@link Relation.Mark#ROUTE}, if rows leave by other ways
   * @param breach what else makes a row bad
   */
  public Relation relation(@Nullable String route, @Nullable Breach breach) {
    Set<Relation.Mark> marks = EnumSet.noneOf(Relation.Mark.class);
    StringBuilder select =
        new StringBuilder(Sql.list(columns.list().stream().map(Sql::retyped), Sql.ORIGIN));
    if (route != null) {
      marks.add(Relation.Mark.ROUTE);
      select.append(", ").append(route).append(" AS ").append(Relation.Mark.ROUTE.column());
    }
    StringBuilder failed = new StringBuilder();
    for (int index = 0; index < terms.size(); index++) {
      failed.append(
          terms.get(index).guarded()
              ? " WHEN " + terms.get(index).column() + "_try IS NULL THEN '#" + index + "'"
              : "");
    }
    String otherwise = breach == null ? "NULL" : "'!' || " + breach.expression();
    if (breach != null || failed.length() > 0) {
      marks.add(Relation.Mark.BAD);
      String reason =
          failed.length() == 0
              ? "(" + otherwise + ")"
              : "(CASE" + failed + " ELSE " + otherwise + " END)";
      select
          .append(", ")
          .append(
              Relation.bad(
                  reason,
                  input,
                  column -> Sql.name(originals.getOrDefault(column.name(), column.name()))));
    }
    return new Relation(
        columns,
        sources -> select(select.toString(), sources.stream(0)),
        marks,
        fallible,
        // An expression that cannot be guarded may be an unnest().
        reorders
            ? Relation.Pace.GATHERING
            : fallible ? Relation.Pace.STREAMING : Relation.Pace.ONE_FOR_ONE,
        (reason, row, session) ->
            breach != null && reason.startsWith("!")
                ? breach.words().apply(reason.substring(1), row)
                : explain(reason, row, session));
  }

  private String select(String list, String from) {
    if (!reorders) {
      return "SELECT " + list + " FROM " + layers(from, terms.size(), true);
    }
    String place = Sql.HIDDEN + "place";
    String numbered = "(SELECT *, row_number() OVER () AS " + place + " FROM " + from + ")";
    return "SELECT "
        + list
        + " FROM "
        + layers(numbered, terms.size(), true)
        + " ORDER BY "
        + place;
  }

  private String layers(String from, int count, boolean guarding) {
    String sql = Sql.untyped(from, input);
    for (Term term : terms.subList(0, count)) {
      String value = term.expression();
      if (guarding && term.guarded()) {
        sql = "(SELECT *, try({r: " + value + "}) AS " + term.column() + "_try FROM " + sql + ")";
        value = term.column() + "_try.r";
      }
      String name = term.shownAs() == null ? term.column() : Sql.name(term.shownAs());
      String list =
          term.replaces()
              ? "* REPLACE ("
                  + value
                  + " AS "
                  + name
                  + "), "
                  + name
                  + " AS "
                  + term.column()
                  + "_was"
              : "*, " + value + " AS " + name;
      sql = "(SELECT " + list + " FROM " + sql + ")";
    }
    return sql;
  }

  private String explain(String reason, Row row, SqlSession session) {

    int index = Integer.parseInt(reason.substring(1));
    Term term = terms.get(index);
    String cause = "it cannot be worked out";
    // A query for each of a million bad rows would take an hour.
    if (explained.incrementAndGet() <= MOST_EXPLAINED) {
      String cells =
          Sql.list(
              IntStream.range(0, input.size())
                  .mapToObj(
                      at ->
                          Sql.literal(row.get(at), input.get(at).type())
                              + " AS "
                              + Sql.name(input.get(at).name())),
              Sql.NO_ORIGIN);
      try {
        session.execute(
            "SELECT "
                + term.expression()
                + " FROM "
                + layers("(SELECT " + cells + ")", index, false));
      } catch (SqlFailure why) {
        cause = why.getMessage();
      }
    }
    return term.label() + ": " + cause + valuesUsed(term.expression(), input, row);
  }

  /** Such as " (n is '1.5')", for the columns whose names are in the expression. */
  public static String valuesUsed(String expression, Columns columns, Row row) {
    StringJoiner used = new StringJoiner(", ", " (", ")").setEmptyValue("");
    for (int at = 0; at < columns.size(); at++) {
      String name = columns.get(at).name();
      if (Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)")
          .matcher(expression)
          .find()) {
        used.add(name + " is " + BadValue.shown(row.get(at)));
      }
    }
    return used.toString();
  }
}
