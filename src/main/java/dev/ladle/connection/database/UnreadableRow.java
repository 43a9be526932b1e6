package dev.ladle.connection.database;

import dev.ladle.core.Failure;
import dev.ladle.data.Row;
import dev.ladle.data.Values;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row with a value that no type of Ladle's holds. Its cursor can go on to the next. */
public final class UnreadableRow extends Failure {
  private final transient Row cells;

  UnreadableRow(String reason, @Nullable Object[] values) {
    super(reason + "; cast the column to text in the query");
    cells =
        Row.of(Stream.of(values).map(value -> value == null ? null : Values.text(value)).toArray());
  }

  /** Its cells as text. */
  public Row cells() {
    return cells;
  }
}
