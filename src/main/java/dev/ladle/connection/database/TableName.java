package dev.ladle.connection.database;

import dev.ladle.core.Failure;
import dev.ladle.data.BadValue;
import dev.ladle.variable.SqlSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table as a definition names it: {@code orders}, {@code sales.orders} or {@code "a.b"}. */
public record TableName(List<Part> parts) {
  /** A name between dots; one that was quoted keeps its case in every database. */
  public record Part(String text, boolean quoted) {}

  private static final Pattern PART =
      Pattern.compile("(?:\"((?:[^\"]|\"\")++)\"|`([^`]+)`|\\[([^]]+)]|([^.]+))(?:\\.(?=.)|\\z)");

  public static TableName parse(String written) {
    List<Part> parts = new ArrayList<>();
    String name = written.strip();
    Matcher part = PART.matcher(name);
    int at = 0;
    do {
      if (!part.region(at, name.length()).lookingAt() || parts.size() == 3) {
        throw new Failure(
            BadValue.shown(written)
                + " is not a table's name; write one such as orders or sales.orders");
      }
      int group = 1;
      while (part.group(group) == null) {
        group++;
      }
      parts.add(
          new Part(
              group == 1 ? part.group(1).replace("\"\"", "\"") : part.group(group), group < 4));
      at = part.end();
    } while (at < name.length());
    return new TableName(parts);
  }

  /** A table as a catalogue names it. */
  public static TableName exact(@Nullable String schema, String table) {
    return new TableName(
        Stream.concat(Stream.ofNullable(schema), Stream.of(table))
            .map(name -> new Part(name, true))
            .toList());
  }

  /** How a definition writes the name of one schema or table. */
  public static String written(String name) {
    return name.matches("[^.\"`\\[ ]([^.]*[^. ])?") ? name : '"' + name.replace("\"", "\"\"") + '"';
  }

  public String table() {
    return parts.get(parts.size() - 1).text();
  }

  public @Nullable String schema() {
    return parts.size() < 2 ? null : parts.get(parts.size() - 2).text();
  }

  /** The name as a database that changes the case of unquoted names would read it. */
  public TableName folded(UnaryOperator<String> fold) {
    return new TableName(
        parts.stream()
            .map(part -> part.quoted() ? part : new Part(fold.apply(part.text()), false))
            .toList());
  }

  public String sql(SqlSyntax syntax) {
    return parts.stream().map(part -> syntax.name(part.text())).collect(Collectors.joining("."));
  }

  @Override
  public String toString() {
    return parts.stream().map(Part::text).collect(Collectors.joining("."));
  }
}
