package dev.ladle.console.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.core.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The console's tables as JSON, an object a line. */
final class TableCopy {
  private static final int BATCH = 500;

  private TableCopy() {}

  static List<String> tables(Connection connection) throws SQLException {
    return StoredFormat.tables(connection).stream()
        .filter(table -> !table.equals(StoredFormat.HISTORY))
        .toList();
  }

  static boolean anyRows(Connection connection) throws SQLException {
    for (String table : tables(connection)) {
      try (Statement statement = connection.createStatement();
          ResultSet rows = statement.executeQuery("select 1 from `" + table + "` limit 1")) {
        if (rows.next()) {
          return true;
        }
      }
    }
    return false;
  }

  static void write(Connection connection, String table, OutputStream out)
      throws SQLException, IOException {
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(BATCH);
      try (ResultSet rows = statement.executeQuery("select * from `" + table + "`")) {
        ResultSetMetaData columns = rows.getMetaData();
        while (rows.next()) {
          ObjectNode row = Json.MAPPER.createObjectNode();
          for (int column = 1; column <= columns.getColumnCount(); column++) {
            row.putPOJO(columns.getColumnLabel(column), cell(rows, column));
          }
          out.write((Json.write(row) + "\n").getBytes(UTF_8));
        }
      }
    }
  }

  private static @Nullable Object cell(ResultSet rows, int column) throws SQLException {
    Object value = rows.getObject(column);
    return value == null || value instanceof Number || value instanceof Boolean
        ? value
        : rows.getString(column);
  }

  static void read(InputStream in, Connection connection, String table)
      throws SQLException, IOException {
    List<String> columns = columns(connection, table);
    String insert =
        "insert into `%s` values (%s)"
            .formatted(table, String.join(", ", Collections.nCopies(columns.size(), "?")));
    try (PreparedStatement statement = connection.prepareStatement(insert);
        MappingIterator<JsonNode> rows = Json.MAPPER.readerFor(JsonNode.class).readValues(in)) {
      for (int count = 1; rows.hasNextValue(); count++) {
        JsonNode row = rows.nextValue();
        for (int index = 0; index < columns.size(); index++) {
          bind(statement, index + 1, row.path(columns.get(index)));
        }
        statement.addBatch();
        if (count % BATCH == 0) {
          statement.executeBatch();
        }
      }
      statement.executeBatch();
    }
  }

  private static List<String> columns(Connection connection, String table) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet none = statement.executeQuery("select * from `" + table + "` limit 0")) {
      List<String> names = new ArrayList<>();
      for (int column = 1; column <= none.getMetaData().getColumnCount(); column++) {
        names.add(none.getMetaData().getColumnLabel(column));
      }
      return names;
    }
  }

  private static void bind(PreparedStatement statement, int index, JsonNode value)
      throws SQLException {
    if (value.isBoolean()) {
      statement.setBoolean(index, value.booleanValue());
    } else if (value.isNumber()) {
      statement.setLong(index, value.longValue());
    } else if (value.isTextual()) {
      statement.setString(index, value.textValue());
    } else {
      statement.setNull(index, Types.NULL);
    }
  }
}
