package dev.ladle.kettle;

import dev.ladle.yaml.Node;
import dev.ladle.yaml.Position;
import dev.ladle.yaml.Shapes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A YAML mapping in the making. What is null, false or empty is left out. */
final class Keys {
  private static final Position NOWHERE = new Position("", 1);

  private final Map<String, Supplier<Node>> entries = new LinkedHashMap<>();

  private static Node scalar(@Nullable String text) {
    return new Node.Scalar(NOWHERE, text, text == null || !text.isEmpty());
  }

  private static Node sequence(List<? extends @Nullable String> items) {
    return new Node.Sequence(NOWHERE, items.stream().map(Keys::scalar).toList());
  }

  private Keys set(String key, boolean wanted, Supplier<Node> value) {
    if (wanted) {
      entries.put(key, value);
    }
    return this;
  }

  /** Sets a key even to null or to empty text. */
  Keys exactly(String key, @Nullable String text) {
    return set(key, true, () -> scalar(text));
  }

  Keys put(String key, @Nullable String text) {
    return text == null || text.isEmpty() ? this : exactly(key, text);
  }

  Keys put(String key, Enum<?> constant) {
    return put(key, Shapes.nameOf(constant));
  }

  Keys put(String key, boolean holds) {
    return put(key, holds ? "true" : "");
  }

  /** For an option that is true unless it is written. */
  Keys unless(String key, boolean holds) {
    return put(key, holds ? "" : "false");
  }

  Keys positive(String key, long number) {
    return put(key, number > 0 ? Long.toString(number) : "");
  }

  Keys put(String key, List<String> items) {
    return set(key, !items.isEmpty(), () -> sequence(items));
  }

  /** A list, or its one item alone. */
  Keys some(String key, List<String> items) {
    return items.size() == 1 ? put(key, items.get(0)) : put(key, items);
  }

  Keys put(String key, Keys inner) {
    return set(key, !inner.isEmpty(), inner::node);
  }

  /** A mapping, or just the value of its shorthand key if it has no other. */
  Keys brief(String key, Keys inner, String shorthand) {
    return set(key, true, () -> inner.briefly(shorthand));
  }

  Keys each(String key, List<Keys> items) {
    return each(key, items, "");
  }

  Keys each(String key, List<Keys> items, String shorthand) {
    return set(
        key,
        !items.isEmpty(),
        () ->
            new Node.Sequence(
                NOWHERE, items.stream().map(item -> item.briefly(shorthand)).toList()));
  }

  Keys table(String key, List<List<@Nullable String>> rows) {
    return set(
        key,
        !rows.isEmpty(),
        () -> new Node.Sequence(NOWHERE, rows.stream().map(Keys::sequence).toList()));
  }

  Keys all(Keys more) {
    entries.putAll(more.entries);
    return this;
  }

  boolean has(String key) {
    return entries.keySet().stream().anyMatch(key::equalsIgnoreCase);
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  private Node briefly(String shorthand) {
    return entries.keySet().equals(Set.of(shorthand)) ? node().entries().get(0).value() : node();
  }

  Node.Mapping node() {
    return new Node.Mapping(
        NOWHERE,
        entries.entrySet().stream()
            .map(each -> new Node.Entry(NOWHERE, each.getKey(), each.getValue().get()))
            .toList());
  }

  Keys without(String key) {
    entries.remove(key);
    return this;
  }
}
