package dev.ladle.connection.database;

import java.sql.SQLException;
import java.util.List;

/**
 * A table as one write sees it.
 *
 * @param columns those that the write uses, in the order of its fitted rows
 * @param others the table's other columns
 */
record StoredTable(
    TableName name, String sql, List<StoredColumn> columns, List<StoredColumn> others) {
  static StoredTable describe(Session session, TableWrite write) throws SQLException {
    return describe(session, write, session.dialect().existing(session, write.table()));
  }

  static StoredTable describe(Session session, TableWrite write, TableName name)
      throws SQLException {
    String sql = name.sql(session.dialect().syntax());
    List<StoredColumn> all = session.describe("SELECT * FROM " + sql + " WHERE 1 = 0");
    List<String> names = all.stream().map(StoredColumn::name).toList();
    List<StoredColumn> used =
        write.usedPlaces().stream().map(place -> all.get(write.placeIn(names, place))).toList();
    return new StoredTable(
        name, sql, used, all.stream().filter(column -> !used.contains(column)).toList());
  }

  List<StoredColumn> at(List<Integer> places) {
    return places.stream().map(columns::get).toList();
  }
}
