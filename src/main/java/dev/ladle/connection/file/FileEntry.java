package dev.ladle.connection.file;

import dev.ladle.data.Column;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A file that a store holds, with the path by which a definition reaches it. */
public record FileEntry(String path, long size, Instant modified) {
  public static final Columns COLUMNS =
      Columns.of(
          new Column("path", ColumnType.TEXT),
          new Column("name", ColumnType.TEXT),
          new Column("size", ColumnType.INTEGER),
          new Column("modified", ColumnType.TIMESTAMPTZ));

  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  public Row row() {
    return Row.of(path, name(), size, modified.truncatedTo(ChronoUnit.MICROS));
  }
}
