package dev.ladle.connection.database.mariadb;

import dev.ladle.connection.database.TableName;
import dev.ladle.connection.database.jdbc.Session;
import dev.ladle.connection.database.write.ForeignKey;
import dev.ladle.connection.database.write.StoredTable;
import dev.ladle.core.Failure;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What MariaDB's or MySQL's catalogue says of tables.
 *
 * @param database that of a table whose name has none
 */
record MariaDbCatalog(String database) {
  private static final Pattern SELECTED_FROM =
      Pattern.compile(" from \\(*`([^`]+)`\\.`([^`]+)`(?!\\.)");

  Optional<String> widening(Session session, StoredTable table, String column, String type)
      throws SQLException {
    return session
        .texts(
            "SELECT is_nullable FROM information_schema.columns WHERE table_schema = ? AND"
                + " table_name = ? AND column_name = ? AND column_comment = ? AND extra = '' AND"
                + " COALESCE(column_default, 'NULL') = 'NULL'",
            schema(table.name()),
            table.name().table(),
            column,
            MariaDbTypes.MAY_WIDEN)
        .stream()
        .findAny()
        .map(
            nullable ->
                "ALTER TABLE %s MODIFY %s %s%s"
                    .formatted(
                        table.sql(),
                        session.dialect().syntax().name(column),
                        type,
                        nullable.equals("NO") ? " NOT NULL" : ""));
  }

  String schema(TableName table) {
    return Objects.requireNonNullElse(table.schema(), database);
  }

  void requireTransactional(Session session, TableName table) throws SQLException {
    List<String> engine =
        session.texts(
            "SELECT engine FROM information_schema.tables WHERE table_schema = ? AND table_name = ?"
                + " AND engine <> 'InnoDB'",
            schema(table),
            table.table());
    if (!engine.isEmpty()
        && session
            .texts(
                "SELECT 1 FROM information_schema.engines WHERE engine = ? AND transactions ="
                    + " 'YES'",
                engine.get(0))
            .isEmpty()) {
      throw new Failure(
          "the table '%s' is a %s table, which cannot undo a failed load; change it with ALTER TABLE %1$s ENGINE = InnoDB"
              .formatted(table, engine.get(0)));
    }
  }

  /** A key that restricts is listed too, since the user may be shown no key's rule. */
  List<ForeignKey> foreignKeys(Session session, TableName table) throws SQLException {
    return ForeignKey.listed(
        session.rows(
            """
            SELECT constraint_name, table_schema, table_name, column_name, referenced_column_name,
              table_schema = referenced_table_schema AND table_name = referenced_table_name
            FROM information_schema.key_column_usage WHERE referenced_table_schema = ? AND referenced_table_name = ?
              AND table_schema NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys')\
            """,
            schema(table),
            table.table()));
  }

  /** MariaDB lists a view's tables nowhere but in its definition, where each name is whole. */
  List<TableName> shownBy(Session session, TableName view) throws SQLException {
    return session
        .texts(
            "SELECT view_definition FROM information_schema.views WHERE table_schema = ? AND table_name = ?",
            schema(view),
            view.table())
        .stream()
        .flatMap(definition -> SELECTED_FROM.matcher(definition).results())
        .map(name -> TableName.exact(name.group(1), name.group(2)))
        .distinct()
        .toList();
  }
}
