package dev.ladle.connection.database.write;

import dev.ladle.connection.database.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One table's reference to another, by which deleting there can delete or change its own rows.
 *
 * @param table the one that refers
 * @param referred the other's columns, in the order of its own
 * @param own whether the table refers to itself
 */
public record ForeignKey(
    TableName table, List<String> columns, List<String> referred, boolean own) {
  /** One column of a key, as a catalogue lists it. */
  public record Part(String key, TableName table, String column, String referred, boolean own) {}

  /** A view may rename or hide the columns, so any row counts as referring to any of its rows. */
  public ForeignKey throughView() {
    return new ForeignKey(table, List.of(), List.of(), false);
  }

  public static List<ForeignKey> of(List<Part> parts) {
    Map<List<Object>, List<Part>> keys = new LinkedHashMap<>();
    for (Part part : parts) {
      keys.computeIfAbsent(List.of(part.table(), part.key()), key -> new ArrayList<>()).add(part);
    }
    return keys.values().stream()
        .map(
            key ->
                new ForeignKey(
                    key.get(0).table(),
                    key.stream().map(Part::column).toList(),
                    key.stream().map(Part::referred).toList(),
                    key.get(0).own()))
        .toList();
  }

  /** From rows of a key's name, schema, table, column, referred column, and 1 if it is its own. */
  public static List<ForeignKey> listed(List<List<String>> rows) {
    return of(
        rows.stream()
            .map(
                row ->
                    new Part(
                        row.get(0),
                        TableName.exact(row.get(1), row.get(2)),
                        row.get(3),
                        row.get(4),
                        row.get(5).equals("1")))
            .toList());
  }
}
