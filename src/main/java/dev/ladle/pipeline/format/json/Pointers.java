package dev.ladle.pipeline.format.json;

import com.fasterxml.jackson.core.JsonPointer;
import dev.ladle.pipeline.scan.ColumnSpec;
import dev.ladle.pipeline.scan.Header;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The columns whose {@code from} points at one JSON value, and the same for each value in it. */
public record Pointers(List<String> columns, Map<String, Pointers> inside) {
  public static final Pointers NONE = new Pointers(List.of(), Map.of());

  /** From a record's point of view. */
  public static Pointers of(Map<String, ColumnSpec> declared) {
    Pointers root = empty();
    declared.forEach(
        (name, spec) -> {
          if (spec.from() != null) {
            Pointers at = root;
            for (JsonPointer rest = JsonPointer.compile(JsonReader.pointer(spec.from()));
                !rest.matches();
                rest = rest.tail()) {
              at = at.inside.computeIfAbsent(rest.getMatchingProperty(), unused -> empty());
            }
            at.columns.add(name);
          }
        });
    // A key that is pointed at gives no column of its own, unless that is declared too.
    declared.forEach(
        (name, spec) ->
            root.inside.forEach(
                (key, at) -> {
                  if (spec.from() == null
                      && !at.columns.isEmpty()
                      && (key.equals(name)
                          || (!declared.containsKey(key)
                              && !root.inside.containsKey(name)
                              && Header.loose(key).equals(Header.loose(name))))) {
                    at.columns.add(name);
                  }
                }));
    return root;
  }

  private static Pointers empty() {
    return new Pointers(new ArrayList<>(), new HashMap<>());
  }

  boolean isEmpty() {
    return columns.isEmpty() && inside.isEmpty();
  }

  boolean goDeeper() {
    return !inside.isEmpty();
  }

  Pointers below(String key) {
    return inside.getOrDefault(key, NONE);
  }

  /** Its own columns, and all those inside. */
  List<String> all() {
    List<String> all = new ArrayList<>(columns);
    inside.values().forEach(deeper -> all.addAll(deeper.all()));
    return all;
  }

  /** Whether a key would be taken for one of these columns. */
  boolean takes(String key) {
    return !isEmpty()
        && all().stream().anyMatch(column -> Header.loose(column).equals(Header.loose(key)));
  }
}
