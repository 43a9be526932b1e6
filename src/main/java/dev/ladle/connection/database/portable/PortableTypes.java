package dev.ladle.connection.database.portable;

import dev.ladle.connection.database.jdbc.Session;
import dev.ladle.connection.database.type.ColumnMapping;
import dev.ladle.connection.database.type.StoredColumn;
import dev.ladle.connection.database.type.StoredColumn.Storage;
import dev.ladle.connection.database.type.TypeMappings;
import dev.ladle.connection.database.write.StoredTable;
import dev.ladle.core.Failure;
import dev.ladle.data.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The types of any database with a JDBC driver, and the odd ones of SQL Server and Oracle. */
final class PortableTypes extends TypeMappings {
  /** Types that JDBC has no name for, which keep a text whole or refuse it. */
  private static final Set<String> EXACT = Set.of("uuid", "json", "xml", "xmltype");

  private final boolean sqlServer;
  private final boolean oracle;

  PortableTypes(ZoneId zone, boolean sqlServer, boolean oracle) {
    super(zone);
    this.sqlServer = sqlServer;
    this.oracle = oracle;
  }

  @Override
  public StoredColumn column(ResultSet result, int index) throws SQLException {
    StoredColumn column = super.column(result, index);
    return switch (column.declared()) {
      case "datetimeoffset", "timestamp with time zone" ->
          column.as(Storage.TIMESTAMPTZ, 0, result.getMetaData().getScale(index));
      case "binary_float" -> column.as(Storage.FLOAT);
      case "binary_double" -> column.as(Storage.DOUBLE);
      case "binary" -> column;
      default -> column.storage() == Storage.BINARY ? column.as(Storage.BINARY, 0, -1) : column;
    };
  }

  @Override
  public ColumnMapping of(StoredColumn column) {
    ColumnMapping mapping = standard(column);
    if (oracle && ColumnType.TEXT.equals(column.type())) {
      return mapping.refusingText(
          String::isEmpty, "would become NULL in Oracle; make it so first, as with nullif");
    } else if (sqlServer && column.storage() == Storage.TIMESTAMP) {
      return mapping.refusing(
          (times, row) ->
              times.get(row) instanceof LocalDateTime time && isRounded(time, column.declared()),
          "is finer than the table's " + column.declared() + " keeps");
    }
    return mapping;
  }

  /** SQL Server's old types count in minutes, and in 300ths of a second. */
  private static boolean isRounded(LocalDateTime time, String type) {
    return type.equals("smalldatetime")
        ? time.getSecond() != 0
        : type.equals("datetime")
            && !Set.of(0, 3, 7).contains(time.get(ChronoField.MILLI_OF_SECOND) % 10);
  }

  /** Nothing here marks Ladle's own columns, so any that looks like one is taken for one. */
  @Override
  public List<ColumnMapping> of(Session session, StoredTable table) {
    List<ColumnMapping> mappings = new ArrayList<>();
    for (StoredColumn column : table.columns()) {
      if (column.storage() == Storage.OTHER && !EXACT.contains(column.declared())) {
        throw new Failure(
            "the column '%s' of the table '%s' has the type %s, and Ladle cannot tell whether that would change a value; write it with table-sql, or drop it with a select step"
                .formatted(column.name(), table.name(), column.declared()));
      }
      mappings.add(column.hasRoomyNumbers() ? of(column).guessed() : of(column));
    }
    return mappings;
  }
}
