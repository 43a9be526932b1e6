package dev.ladle.console.text;

import dev.ladle.yaml.Node;
import dev.ladle.yaml.Position;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

  /** Whether two trees say the same, wherever they stand. */
  public static boolean same(@Nullable Node one, @Nullable Node other) {
    return (one == null || other == null)
        ? (one == null && other == null)
        : YamlWriter.canonical(one).equals(YamlWriter.canonical(other));
  }
}
