package dev.ladle.yaml;

import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an option's Java type lets users write. Reading, the schema, forms and the reference all
 * follow it.
 */
public sealed interface Shape {
  /** {@code String}, or a {@link Deferred} scalar. */
  record Text(Class<?> type) implements Shape {}

  /** {@code int} or {@code long}, never negative. */
  record Whole(boolean wide) implements Shape {}

  /** {@code boolean}. */
  record Flag() implements Shape {}

  /** An enum, written in kebab case. */
  record Choice(List<String> names, List<?> constants) implements Shape {}

  /**
   * A class with {@code static T parse(String)} that throws a {@link dev.ladle.core.Failure}, and
   * perhaps {@code static List<String> suggestions()}.
   */
  record Parsed(Method parser, List<String> suggestions) implements Shape {}

  /** {@code List<T>}; one item may stand alone. */
  record ListOf(Shape item, boolean nullItems) implements Shape {}

  /** {@code Map<String, T>}, in the order written. */
  record MapOf(Shape value, boolean nullValues) implements Shape {}

  /** A record of {@link Option}s. */
  record Fields(Class<?> type, @Nullable Kind kind, List<Field> fields) implements Shape {
    public List<String> keys() {
      return fields.stream().map(Field::key).toList();
    }
  }

  /**
   * A sealed interface of records with a {@link Kind}, chosen by the key "type". They may nest it.
   * Forms and the reference follow the order of its permits clause, so write one.
   */
  record Variants(List<Class<?>> types) implements Shape {}

  /** Any YAML: a {@link Node} as typed, or a {@link Deferred.Tree}. */
  record Any(Class<?> type) implements Shape {}

  /** One option of a record. */
  record Field(String key, Shape shape, Option option, boolean nullable) {
    public boolean required() {
      boolean implied =
          shape instanceof Flag
              || shape instanceof Choice
              || shape instanceof ListOf
              || shape instanceof MapOf;
      return option.required() || !(nullable || implied || !option.byDefault().isEmpty());
    }
  }
}
