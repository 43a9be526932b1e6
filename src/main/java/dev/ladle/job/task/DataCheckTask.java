package dev.ladle.job.task;

import dev.ladle.connection.database.Database;
import dev.ladle.core.Failure;
import dev.ladle.data.BadValue;
import dev.ladle.data.Row;
import dev.ladle.data.RowCursor;
import dev.ladle.job.Result;
import dev.ladle.job.Task;
import dev.ladle.job.TaskContext;
import dev.ladle.variable.Template;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks a number that a query gives. */
@Kind(
    name = "data-check",
    group = "Check",
    help = "Answers whether a query's one number is as expected. NULL or no row is false.")
public record DataCheckTask(
    @Option(value = "The database to ask.", role = Option.Role.CONNECTION, of = Database.class)
        String connection,
    @Option(value = "A query for one number.", role = Option.Role.SQL) Template sql,
    @Option("A comparison with a number, such as \"> 0\"; also =, !=, <, <= and >=.")
        Expectation expect)
    implements Task {

  /** A comparison with a number. */
  public record Expectation(String operator, BigDecimal number) {
    private static final Pattern WRITTEN =
        Pattern.compile("(=|!=|<>|<=|>=|<|>)? *([+-]?\\d+(?:\\.\\d+)?)");

    public static Expectation parse(String text) {
      Matcher parts = WRITTEN.matcher(text.strip());
      if (!parts.matches()) {
        throw new Failure(
            "'" + text + "' is not one of =, !=, <, <=, > and >= with a number, such as \"> 0\"");
      }
      return new Expectation(
          Objects.requireNonNullElse(parts.group(1), "="), new BigDecimal(parts.group(2)));
    }

    public static List<String> suggestions() {
      return List.of("> 0", "= 0", ">= 100");
    }

    boolean holds(BigDecimal found) {
      int order = found.compareTo(number);
      return operator.equals("!=")
          ? order != 0
          : operator.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
    }
  }

  @Override
  public Result run(TaskContext context) {
    Database database = context.connections().open(connection, Database.class);
    try (RowCursor rows =
        database.query(database.sql(sql, context.cancellation()), context.cancellation())) {
      Row row = rows.next();
      if (rows.columns().size() != 1 || (row != null && rows.next() != null)) {
        throw new Failure("the query must give one number, and gave several rows or columns");
      }
      String found = row == null ? null : row.text(0);
      return new Result.Answer(
          found != null && expect.holds(number(found)),
          "the query gave %s, not %s %s"
              .formatted(
                  row == null ? "no row" : Objects.requireNonNullElse(found, "NULL"),
                  expect.operator(),
                  expect.number().toPlainString()));
    }
  }

  private static BigDecimal number(String text) {
    try {
      return new BigDecimal(text.strip());
    } catch (NumberFormatException other) {
      throw new Failure("the query must give a number, and gave " + BadValue.shown(text), other);
    }
  }

  @Override
  public boolean isCheck() {
    return true;
  }

  @Override
  public boolean isGuard() {
    return true;
  }
}
