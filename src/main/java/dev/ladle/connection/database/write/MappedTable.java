package dev.ladle.connection.database.write;

import dev.ladle.connection.database.type.ColumnMapping;
import java.util.List;

/** A table, and how each of the columns that a write uses is checked and written. */
record MappedTable(StoredTable stored, List<ColumnMapping> columns) {
  List<ColumnMapping> at(List<Integer> places) {
    return places.stream().map(columns::get).toList();
  }

  String sql() {
    return stored.sql();
  }
}
