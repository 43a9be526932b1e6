package dev.ladle.connection.database;

import dev.ladle.core.Failure;
import dev.ladle.data.Row;
import dev.ladle.data.Values;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row with a value that no type of Ladle's holds. Its cursor can go on to the next. */
public final class UnreadableRow extends Failure {
  private final transient Row cells;

  public UnreadableRow(String reason, @Nullable Object[] values) {
    this(
        reason,
        Row.of(
            Stream.of(values).map(value -> value == null ? null : Values.text(value)).toArray()));
  }

  private UnreadableRow(String message, Row cells) {
    super(message);
    this.cells = cells;
  }

  /** Its cells as text. */
  public Row cells() {
    return cells;
  }
}
