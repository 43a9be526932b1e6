package dev.ladle.connection.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.data.batch.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Feeds rows to a transaction, and keeps the reasons for the bad ones. */
final class ListFeed implements RowFeed {
  private final Deque<Batch> batches = new ArrayDeque<>();
  private final Deque<Batch> again = new ArrayDeque<>();

  /** By each bad row's first cell. */
  final Map<Object, String> rejected = new LinkedHashMap<>();

  long written;

  ListFeed(Columns columns, List<Row> rows) {
    for (int from = 0; from < rows.size(); from += 200) {
      Batch boxed = new Batch(columns, rows.subList(from, Math.min(rows.size(), from + 200)));
      batches.add(new Batch(columns, boxed.vectors(), boxed.origins()));
    }
  }

  @Override
  public Batch next() {
    return batches.poll();
  }

  @Override
  public void written(Batch rows) {
    written += rows.size();
  }

  @Override
  public void reject(Row row, String reason) {
    assertThat(rejected.put(row.get(0), reason)).isNull();
  }

  @Override
  public void unmatched(Row row) {
    reject(row, "unmatched");
  }

  @Override
  public void putBack(Batch rows) {
    again.add(rows);
  }

  @Override
  public void rewind() {
    batches.addAll(again);
  }
}
