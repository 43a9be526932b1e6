package dev.ladle.connection.database;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Failure;
import dev.ladle.variable.Template;
import dev.ladle.variable.Value;
import java.util.BitSet;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Finds the numbers that SQL tests for equality with text. They are written as text, since 7 would
 * else equal '007' and '7a'.
 *
 * @param statement makes a whole statement of the SQL
 */
public record TextComparisons(Database database, Template sql, UnaryOperator<String> statement) {
  /** The SQL with its variables' values, and with NULL for the references that take a row's. */
  public String expand(IntPredicate fromRow, Cancellation cancellation) {
    BitSet textual = find(fromRow, index -> false, cancellation);
    return sql.sql(
        database.syntax(), index -> fromRow.test(index) ? Value.NULL : variable(index, textual));
  }

  /**
   * The references that meet text, by their index.
   *
   * @param fromRow those that take a row's value, which is not known yet
   * @param bare those of them whose value is written without quotes
   */
  public BitSet find(IntPredicate fromRow, IntPredicate bare, Cancellation cancellation) {
    int[] numbers =
        IntStream.range(0, sql.references().size())
            .filter(index -> !sql.references().get(index).raw())
            .filter(index -> fromRow.test(index) ? bare.test(index) : isNumber(sql.valueOf(index)))
            .toArray();
    BitSet references = new BitSet();
    database
        .comparesWithText(
            IntStream.of(numbers).mapToObj(index -> probe(index, fromRow)).toList(), cancellation)
        .stream()
        .forEach(index -> references.set(numbers[index]));
    return references;
  }

  /** A variable's value, as text if {@link #find} has found it. */
  public Value variable(int index, BitSet textual) {
    Value value = sql.valueOf(index);
    return textual.get(index) ? Value.ofText(value.text()) : value;
  }

  static boolean hasNumbers(Template sql) {
    return IntStream.range(0, sql.references().size())
        .mapToObj(sql::valueOf)
        .anyMatch(TextComparisons::isNumber);
  }

  private static boolean isNumber(Value value) {
    return value.form() == Value.Form.NUMBER && value.text() != null;
  }

  private BinaryOperator<String> probe(int tried, IntPredicate fromRow) {
    return (code, others) -> {
      try {
        return statement.apply(
            sql.sql(
                database.syntax(),
                index ->
                    index == tried || fromRow.test(index)
                        ? new Value(index == tried ? code : others, Value.Form.NUMBER)
                        : null));
      } catch (Failure partOfName) {
        return "";
      }
    };
  }
}
