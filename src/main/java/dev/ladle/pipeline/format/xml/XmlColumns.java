package dev.ladle.pipeline.format.xml;

import dev.ladle.core.Json;
import dev.ladle.pipeline.scan.ColumnMatch;
import dev.ladle.pipeline.scan.Header;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns that a file's rows have had so far, and the values of the row at hand. */
final class XmlColumns {
  /** The elements or attributes that have one path from the row's element. */
  final class Node {
    private final @Nullable Node parent;
    private final String name;
    private final String namespace;
    private final Map<String, Node> children = new HashMap<>();
    private final Map<String, Node> attributes = new HashMap<>();
    private final List<@Nullable String> values = new ArrayList<>();
    private int column = -1;
    private boolean list;
    private long seenIn = -1;
    private int count;

    private Node(@Nullable Node parent, String name, String namespace) {
      this.parent = parent;
      this.name = name;
      this.namespace = namespace;
    }

    /** Notes that a child or attribute of this one starts. */
    Node enter(String local, String space, boolean attribute) {
      Map<String, Node> known = attribute ? attributes : children;
      Node node = known.get(local);
      String key = node == null || node.namespace.equals(space) ? local : space + " " + local;
      if (node == null || !key.equals(local)) {
        node = known.computeIfAbsent(key, unused -> newChild(local, space));
      }
      // Below a repeated element, a value keeps its parent's place even if an earlier one lacks it.
      node.count = Math.max(node.seenIn == row ? node.count : 0, count - 1) + 1;
      node.seenIn = row;
      return node;
    }

    private Node newChild(String local, String space) {
      ColumnMatch.requireFew(++nodes / MOST_NODES_A_COLUMN);
      return new Node(this, parent == null ? local : name + "_" + local, space);
    }

    void set(@Nullable String value) {
      if (column < 0) {
        String unique = name;
        for (int copy = 2; !taken.add(unique); copy++) {
          unique = name + "_" + copy;
        }
        column = names.size();
        list = lists.contains(Header.loose(unique));
        names.add(unique);
        ColumnMatch.requireFew(names.size());
      }
      if (values.isEmpty()) {
        filled.add(this);
      }
      pad(count - 1);
      values.add(value);
    }

    private void pad(int length) {
      while (values.size() < length) {
        values.add(null);
      }
    }

    private @Nullable String take() {
      for (Node above = parent; above != null; above = above.parent) {
        pad(above.count);
      }
      String first = values.get(0);
      boolean wrapped =
          list && first != null && !first.isEmpty() && "[{".indexOf(first.charAt(0)) < 0;
      String value = values.size() == 1 && !wrapped ? first : Json.write(values);
      values.clear();
      return value;
    }
  }

  private static final int MOST_NODES_A_COLUMN = 4;

  private final Set<String> lists = new HashSet<>();
  private final List<String> names = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();
  private final List<Node> filled = new ArrayList<>();
  private @Nullable Node top;
  private long row;
  private int nodes;

  /**
   * @param lists the columns that are a JSON array even where their element occurs once
   */
  XmlColumns(List<String> lists) {
    lists.forEach(name -> this.lists.add(Header.loose(name)));
  }

  List<String> names() {
    return names;
  }

  /** Starts a row, whose own text is a column of its element's name. */
  Node begin(String element) {
    row++;
    if (top == null) {
      top = new Node(null, element, "");
      top.count = 1;
    }
    return top;
  }

  /** The one child that the rows have had, if that has repeated and has parts of its own. */
  @Nullable String loneRepeated() {
    if (top == null || top.children.size() != 1) {
      return null;
    }
    Node only = top.children.values().iterator().next();
    return only.count > 1 && only.children.size() + only.attributes.size() > 0 ? only.name : null;
  }

  /** Whether the row at hand has a value in one of the first so many columns. */
  boolean sharesAny(int columns) {
    return filled.stream().anyMatch(node -> node.column < columns);
  }

  /** Ends a row, and gives its values by {@link #names}. */
  @Nullable String[] end() {
    @Nullable String[] values = new String[names.size()];
    for (Node node : filled) {
      values[node.column] = node.take();
    }
    filled.clear();
    return values;
  }
}
