package dev.ladle.console.text;

import dev.ladle.yaml.Node;
import dev.ladle.yaml.Position;
import dev.ladle.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes and changes YAML trees. Nothing is changed in place. */
public final class Nodes {
  public static final Position NOWHERE = new Position("", 0);
  public static final Node.Mapping EMPTY = new Node.Mapping(NOWHERE, List.of());

  private Nodes() {}

  public static Node.Scalar text(String text) {
    return new Node.Scalar(NOWHERE, text, !text.isEmpty());
  }

  public static Node.Sequence list(List<? extends Node> items) {
    return new Node.Sequence(NOWHERE, List.copyOf(items));
  }

  public static Node.Mapping mapping(Map<String, ? extends Node> values) {
    return new Node.Mapping(
        NOWHERE,
        values.entrySet().stream()
            .map(each -> new Node.Entry(NOWHERE, each.getKey(), each.getValue()))
            .toList());
  }

  /** Names as they are best written: none is null, and one stands alone. */
  public static @Nullable Node names(Collection<String> names) {
    List<Node.Scalar> items = names.stream().map(Nodes::text).toList();
    return items.isEmpty() ? null : items.size() == 1 ? items.get(0) : list(items);
  }

  /** Whether there is no value, as after a key that is absent, null or followed by nothing. */
  public static boolean isBlank(@Nullable Node node) {
    return node == null
        || (node instanceof Node.Scalar scalar
            && (scalar.text() == null || (scalar.plain() && scalar.text().isEmpty())));
  }

  public static List<Node> items(@Nullable Node node) {
    return node == null || isBlank(node) ? List.of() : node.asList();
  }

  public static List<String> texts(@Nullable Node node) {
    return items(node).stream()
        .flatMap(Node::scalars)
        .map(Node.Scalar::text)
        .filter(Objects::nonNull)
        .toList();
  }

  /** The node if it is a mapping, else an empty one. */
  public static Node.Mapping asMapping(@Nullable Node node) {
    return node instanceof Node.Mapping mapping ? mapping : EMPTY;
  }

  /** The key's text, or empty text. */
  public static String textOf(@Nullable Node node, String key) {
    return Objects.requireNonNullElse(asMapping(node).text(key), "");
  }

  /** The mapping with a key set where it stands, added at the end, or for null removed. */
  public static Node.Mapping with(Node.Mapping mapping, String key, @Nullable Node value) {
    Map<String, Node> values = new LinkedHashMap<>();
    mapping.entries().forEach(entry -> values.put(entry.key(), entry.value()));
    values.compute(key, (same, old) -> value);
    return mapping(values);
  }

  /** As {@link #with}, but a new key goes before the first of {@code later} that is present. */
  public static Node.Mapping before(
      Node.Mapping mapping, String key, Node value, Collection<String> later) {
    if (mapping.get(key) != null) {
      return with(mapping, key, value);
    }
    List<Node.Entry> entries = new ArrayList<>(mapping.entries());
    int index = (int) entries.stream().takeWhile(entry -> !later.contains(entry.key())).count();
    entries.add(index, new Node.Entry(NOWHERE, key, value));
    return new Node.Mapping(NOWHERE, List.copyOf(entries));
  }

  /** The value at a path of keys and indexes. */
  public static @Nullable Node at(Node root, List<String> path) {
    Node node = root;
    for (String step : path) {
      List<Node> items = items(node);
      if (node instanceof Node.Mapping mapping && !isIndex(mapping, step)) {
        node = mapping.get(step);
      } else {
        boolean present = step.matches("\\d{1,9}") && Integer.parseInt(step) < items.size();
        node = present ? items.get(Integer.parseInt(step)) : null;
      }
    }
    return node;
  }

  /**
   * The tree with another value at a path that exists up to its last key; null removes that key.
   */
  public static Node.Mapping put(Node.Mapping root, List<String> path, @Nullable Node value) {
    return asMapping(replace(root, path, value));
  }

  private static @Nullable Node replace(
      @Nullable Node node, List<String> path, @Nullable Node value) {
    if (path.isEmpty()) {
      return value;
    }
    String step = path.get(0);
    List<String> rest = path.subList(1, path.size());
    if (node instanceof Node.Sequence sequence) {
      List<Node> items = new ArrayList<>(sequence.items());
      int index = Integer.parseInt(step);
      items.set(index, Objects.requireNonNull(replace(items.get(index), rest, value)));
      return list(items);
    }
    Node.Mapping mapping = asMapping(node);
    return isIndex(mapping, step)
        ? replace(mapping, rest, value)
        : with(mapping, step, replace(mapping.get(step), rest, value));
  }

  /** One item may stand in place of a list, and is then its item 0. */
  private static boolean isIndex(Node.Mapping mapping, String step) {
    return step.equals("0") && mapping.get(step) == null;
  }

  public static List<String> child(List<String> path, String step) {
    return Stream.concat(path.stream(), Stream.of(step)).toList();
  }

  public static boolean startsWith(List<String> path, List<String> prefix) {
    return path.size() >= prefix.size() && path.subList(0, prefix.size()).equals(prefix);
  }

  /** Whether two trees say the same, wherever they stand. */
  public static boolean same(@Nullable Node one, @Nullable Node other) {
    return (one == null || other == null)
        ? (one == null && other == null)
        : YamlWriter.canonical(one).equals(YamlWriter.canonical(other));
  }
}
