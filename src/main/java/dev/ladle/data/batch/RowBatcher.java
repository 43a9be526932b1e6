package dev.ladle.data.batch;

import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import java.util.ArrayList;
import java.util.List;

/** Gathers rows that come one at a time into batches. */
public final class RowBatcher {
  private final Columns columns;
  private List<Row> rows = new ArrayList<>();
  private long weight;

  public RowBatcher(Columns columns) {
    this.columns = columns;
  }

  /** Returns whether the batch is now full, and must be taken. */
  public boolean add(Row row) {
    rows.add(row);
    weight += row.weight();
    return rows.size() >= Batch.MOST_ROWS || weight >= Batch.FULL_WEIGHT;
  }

  public int size() {
    return rows.size();
  }

  public Batch take() {
    Batch batch = new Batch(columns, rows);
    rows = new ArrayList<>();
    weight = 0;
    return batch;
  }
}
