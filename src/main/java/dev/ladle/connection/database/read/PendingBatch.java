package dev.ladle.connection.database.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.connection.database.UnreadableRow;
import dev.ladle.connection.database.type.Untyped;
import dev.ladle.data.BadValue;
import dev.ladle.data.ColumnType.Family;
import dev.ladle.data.Columns;
import dev.ladle.data.Utf8;
import dev.ladle.data.batch.Batch;
import dev.ladle.data.batch.ColumnVector;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A batch that is being read from a database, with its cells that no type of Ladle's holds. */
public final class PendingBatch {
  private record Misfit(int column, String text, String reason) {}

  private final Columns columns;
  private final ColumnVector[] vectors;
  private final Map<Integer, List<Misfit>> misfits = new TreeMap<>();

  PendingBatch(Columns columns, ColumnVector[] vectors) {
    this.columns = columns;
    this.vectors = vectors;
  }

  public ColumnVector vector(int column) {
    return vectors[column];
  }

  /** Adds a cell that does not fit its column's type, which makes its row a bad one. */
  public void addMisfit(int column, String text) {
    addMisfit(
        column,
        text,
        "does not fit the type %s; cast the column to text in the query"
            .formatted(columns.get(column).type()));
  }

  public void addMisfit(int column, String text, String reason) {
    note(vectors[column].size(), new Misfit(column, text, reason));
    vectors[column].addNull();
  }

  private void note(int row, Misfit misfit) {
    misfits.computeIfAbsent(row, first -> new ArrayList<>()).add(misfit);
  }

  /** Finds the texts that are not UTF-8. */
  void checkText() {
    for (int column = 0; column < vectors.length; column++) {
      ColumnVector texts = vectors[column];
      Family family = texts.type().family();
      if ((family != Family.TEXT && family != Family.JSON)
          || isUtf8(texts.bytes(), texts.start(texts.size()))) {
        continue;
      }
      for (int row = 0; row < texts.size(); row++) {
        byte[] text = Arrays.copyOfRange(texts.bytes(), texts.start(row), texts.end(row));
        if (!isUtf8(text, text.length)) {
          String reason = "is not valid text; cast the column to a binary type in the query";
          note(row, new Misfit(column, new String(text, UTF_8), reason));
        }
      }
    }
  }

  private static boolean isUtf8(byte[] bytes, int until) {
    try {
      Utf8.require(bytes, until);
      return true;
    } catch (CharacterCodingException malformed) {
      return false;
    }
  }

  /**
   * Gives the stretches of good rows, and between them a piece that throws for each bad one.
   *
   * @param untyped says which columns are {@link Untyped}
   */
  void finish(int size, IntPredicate untyped, Consumer<Supplier<Batch>> pieces) {
    Batch all = new Batch(columns, vectors, new long[size]);
    int from = 0;
    for (Map.Entry<Integer, List<Misfit>> bad : misfits.entrySet()) {
      give(all, from, bad.getKey(), pieces);
      pieces.accept(
          () -> {
            throw unreadable(bad.getKey(), bad.getValue(), untyped);
          });
      from = bad.getKey() + 1;
    }
    give(all, from, size, pieces);
  }

  private static void give(Batch all, int from, int until, Consumer<Supplier<Batch>> pieces) {
    if (from < until) {
      pieces.accept(() -> all.slice(from, until));
    }
  }

  private UnreadableRow unreadable(int row, List<Misfit> found, IntPredicate untyped) {
    @Nullable Object[] cells = new Object[vectors.length];
    for (int column = 0; column < cells.length; column++) {
      ColumnVector vector = vectors[column];
      if (!vector.isNull(row)) {
        cells[column] = untyped.test(column) ? Untyped.get(vector, row) : vector.get(row);
      }
    }
    found.forEach(misfit -> cells[misfit.column()] = misfit.text());
    Misfit first = found.get(0);
    return new UnreadableRow(
        "column '%s': %s %s"
            .formatted(
                columns.get(first.column()).name(), BadValue.shown(first.text()), first.reason()),
        cells);
  }
}
