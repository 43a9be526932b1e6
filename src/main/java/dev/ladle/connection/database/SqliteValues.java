package dev.ladle.connection.database;

import dev.ladle.data.ColumnType;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How Ladle's types live in SQLite, which has only integers, doubles, text and bytes. */
final class SqliteValues {
  private SqliteValues() {}

  /** The type that a column's declaration suggests, if any. A decimal's size says nothing. */
  static @Nullable ColumnType declaredType(String declared) {
    return switch (declared.split("\\(", 2)[0].strip()) {
      case "decimal", "numeric", "decimal blob" -> ColumnType.decimal(1, 0);
      case "boolean", "bool" -> ColumnType.BOOLEAN;
      case "date" -> ColumnType.DATE;
      case "time" -> ColumnType.TIME;
      case "timestamp", "datetime" -> ColumnType.TIMESTAMP;
      case "timestamptz" -> ColumnType.TIMESTAMPTZ;
      case "json", "json text" -> ColumnType.JSON;
      case "blob" -> ColumnType.BINARY;
      default ->
          switch (Affinity.of(declared)) {
            case INTEGER -> ColumnType.INTEGER;
            case REAL -> ColumnType.DOUBLE;
            case TEXT, BLOB, NUMERIC -> null;
          };
    };
  }

  /** What SQLite turns a column's values into where it can. */
  private enum Affinity {
    INTEGER,
    TEXT,
    BLOB,
    REAL,
    NUMERIC;

    static Affinity of(String declared) {
      if (declared.contains("int")) {
        return INTEGER;
      } else if (Stream.of("char", "clob", "text").anyMatch(declared::contains)) {
        return TEXT;
      } else if (declared.isEmpty() || declared.contains("blob")) {
        return BLOB;
      }
      return Stream.of("real", "floa", "doub").anyMatch(declared::contains) ? REAL : NUMERIC;
    }
  }
}
