package dev.ladle.connection.database;

import dev.ladle.core.Failure;
import dev.ladle.data.BadValue;
import dev.ladle.data.Column;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.data.RowCursor;
import dev.ladle.data.batch.Spool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result with columns that have no type. It reads ahead, onto disk, to find theirs. */
final class SurveyedRows implements RowCursor {
  static final int MOST_SURVEYED = 1_000_000;

  /** A value of no type waits in whichever of these columns suits it. */
  private static final List<ColumnType> SLOTS =
      List.of(ColumnType.INTEGER, ColumnType.DOUBLE, ColumnType.TEXT, ColumnType.BINARY);

  private final ResultRows source;
  private final @Nullable TypeSurvey[] surveys;
  private final Spool ahead;
  private final int width;
  private final Columns columns;
  private @Nullable UnreadableRow interruption;

  SurveyedRows(ResultRows source, List<StoredColumn> stored) {
    this.source = source;
    surveys = new TypeSurvey[stored.size()];
    List<Column> slots = new ArrayList<>();
    for (int index = 0; index < surveys.length; index++) {
      ColumnType type = stored.get(index).type();
      surveys[index] = type == null ? new TypeSurvey(stored.get(index)) : null;
      for (ColumnType slot : type == null ? SLOTS : List.of(type)) {
        slots.add(new Column(String.valueOf(slots.size()), slot));
      }
    }
    width = slots.size();
    ahead = new Spool(new Columns(slots), () -> Path.of(System.getProperty("java.io.tmpdir")));
    try {
      readAhead();
    } catch (RuntimeException failed) {
      close();
      throw failed;
    }
    List<Column> found = new ArrayList<>(source.columns().list());
    for (int index = 0; index < surveys.length; index++) {
      TypeSurvey survey = surveys[index];
      if (survey != null) {
        found.set(index, new Column(found.get(index).name(), survey.type()));
      }
    }
    columns = new Columns(found);
  }

  private void readAhead() {
    try {
      for (Row row; ahead.size() < MOST_SURVEYED && (row = source.next()) != null; ) {
        ahead.add(spread(row));
      }
    } catch (UnreadableRow unreadable) {
      interruption = unreadable;
    }
  }

  private Row spread(Row row) {
    @Nullable Object[] slots = new Object[width];
    for (int index = 0, at = 0; index < surveys.length; index++) {
      Object value = row.get(index);
      TypeSurvey survey = surveys[index];
      if (survey != null && value != null) {
        survey.see(value);
        slots[
                at
                    + (value instanceof Long
                        ? 0
                        : value instanceof Double ? 1 : value instanceof String ? 2 : 3)] =
            value;
      } else {
        slots[at] = value;
      }
      at += survey == null ? 1 : SLOTS.size();
    }
    return new Row(slots, 0);
  }

  private Row gather(Row slots) {
    @Nullable Object[] cells = new Object[surveys.length];
    for (int index = 0, at = 0; index < surveys.length; index++) {
      for (int end = at + (surveys[index] == null ? 1 : SLOTS.size()); at < end; at++) {
        cells[index] = cells[index] == null ? slots.get(at) : cells[index];
      }
    }
    return new Row(cells, 0);
  }

  @Override
  public Columns columns() {
    return columns;
  }

  @Override
  public @Nullable Row next() {
    Row row = ahead.poll();
    UnreadableRow unreadable = interruption;
    if (row == null && unreadable != null) {
      interruption = null;
      throw unreadable;
    }
    row = row == null ? source.next() : gather(row);
    for (int index = 0; row != null && index < surveys.length; index++) {
      Object value = row.get(index);
      if (surveys[index] != null && value != null) {
        Column column = columns.get(index);
        Object typed = TypeSurvey.convert(value, column.type());
        if (typed == null) {
          throw new UnreadableRow(
              "column '%s': %s does not fit %s, the type of the rows before it"
                  .formatted(column.name(), BadValue.shown(value), column.type()),
              row.cells());
        }
        row.cells()[index] = typed;
      }
    }
    return row;
  }

  @Override
  public void close() {
    source.close();
    try {
      ahead.close();
    } catch (IOException stuck) {
      throw Failure.of("cannot delete spilled rows", stuck);
    }
  }
}
