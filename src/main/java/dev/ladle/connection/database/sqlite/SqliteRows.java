package dev.ladle.connection.database.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.connection.database.read.PendingBatch;
import dev.ladle.connection.database.read.RowSource;
import dev.ladle.connection.database.type.StoredColumn;
import dev.ladle.connection.database.type.TypeMappings;
import dev.ladle.connection.database.type.Untyped;
import dev.ladle.data.batch.ColumnVector;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.sqlite.core.Codes;
import org.sqlite.core.CoreStatement;
import org.sqlite.core.DB;
import org.sqlite.core.SafeStmtPtr;

/** A result of SQLite, whose cells are all {@link Untyped}. */
final class SqliteRows implements RowSource {
  private final ResultSet result;
  private final SafeStmtPtr statement;
  private final List<StoredColumn> columns;
  private final boolean utf8;

  /**
   * @param utf8 whether that is the file's encoding, so that a text's own bytes will do
   */
  SqliteRows(ResultSet result, TypeMappings types, boolean utf8) throws SQLException {
    this.result = result;
    this.utf8 = utf8;
    statement = ((CoreStatement) result.getStatement()).pointer;
    columns = types.columns(result);
  }

  @Override
  public List<StoredColumn> columns() {
    return columns;
  }

  @Override
  public boolean read(PendingBatch into) throws SQLException {
    if (!result.next()) {
      return false;
    }
    statement.safeRunConsume(
        (database, pointer) -> {
          for (int column = 0; column < columns.size(); column++) {
            cell(database, pointer, column, into.vector(column));
          }
        });
    return true;
  }

  private void cell(DB database, long pointer, int column, ColumnVector into) throws SQLException {
    int type = database.column_type(pointer, column);
    switch (type) {
      case Codes.SQLITE_NULL -> into.addNull();
      case Codes.SQLITE_INTEGER -> Untyped.addInteger(into, database.column_long(pointer, column));
      case Codes.SQLITE_FLOAT -> Untyped.addDouble(into, database.column_double(pointer, column));
      default -> {
        boolean text = type == Codes.SQLITE_TEXT;
        byte[] bytes =
            text && !utf8
                ? database.column_text(pointer, column).getBytes(UTF_8)
                : Objects.requireNonNullElse(database.column_blob(pointer, column), new byte[0]);
        Untyped.add(into, text ? Untyped.Kind.TEXT : Untyped.Kind.BYTES, bytes, 0, bytes.length);
      }
    }
  }

  @Override
  public void finish() throws SQLException {
    result.getStatement().close();
  }
}
