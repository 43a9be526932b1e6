package dev.ladle.console.page;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A page's address, from which those of its other states are made. */
public record Link(String path, Map<String, String> query) {
  public static Link to(String path) {
    return new Link(path, Map.of());
  }

  /** Null or empty text leaves the parameter out. */
  public Link with(String name, @Nullable Object value) {
    Map<String, String> changed = new LinkedHashMap<>(query);
    changed.put(name, Objects.toString(value, ""));
    changed.remove(name, "");
    return new Link(path, changed);
  }

  @Override
  public String toString() {
    StringJoiner parameters = new StringJoiner("&", "?", "").setEmptyValue("");
    query.forEach((name, value) -> parameters.add(name + "=" + Formats.inUrl(value)));
    return path + parameters;
  }
}
