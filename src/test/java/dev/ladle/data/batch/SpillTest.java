package dev.ladle.data.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.core.Cancellation;
import dev.ladle.data.Column;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.testing.RandomValues;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillTest {
  @TempDir Path folder;
  private final Random random = new Random(3);
  private long made;

  private Row row(Columns columns) {
    return new Row(
        columns.list().stream()
            .map(
                column -> random.nextInt(5) == 0 ? null : RandomValues.value(column.type(), random))
            .toArray(),
        ++made);
  }

  private List<Row> rows(Columns columns, int count) {
    return IntStream.range(0, count).mapToObj(unused -> row(columns)).toList();
  }

  private static String shown(Row row) {
    return row.origin() + IntStream.range(0, row.size()).mapToObj(row::text).toList().toString();
  }

  @Test
  void aSpoolGivesBackItsRowsInOrderHoweverTheyComeAndGoAndAfterClosing() throws IOException {
    Columns columns =
        new Columns(
            IntStream.range(0, 24)
                .mapToObj(at -> new Column("c" + at, RandomValues.type(random)))
                .toList());
    Spool spool = new Spool(columns, () -> folder);
    for (int use = 0; use < 2; use++) {
      Deque<Row> expected = new ArrayDeque<>();
      for (int round = 0; round < 60; round++) {
        List<Row> rows = rows(columns, random.nextInt(700));
        expected.addAll(rows);
        if (random.nextBoolean()) {
          spool.add(new Batch(columns, rows));
        } else {
          rows.forEach(spool::add);
        }
        for (int count = round < 25 ? 0 : random.nextInt(3);
            count > 0 && spool.size() > 1;
            count--) {
          assertThat(shown(spool.poll())).isEqualTo(shown(expected.remove()));
          Batch batch = spool.pollBatch();
          for (int row = 0; row < batch.size(); row++) {
            assertThat(shown(batch.row(row))).isEqualTo(shown(expected.remove()));
          }
        }
        assertThat(spool.size()).isEqualTo(expected.size());
      }
      spool.close();
      assertThat(spool.poll()).isNull();
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void aMergeSortOfManyRunsKeepsTiesInOrder() throws IOException {
    Columns columns =
        Columns.of(new Column("yes", ColumnType.BOOLEAN), new Column("note", ColumnType.TEXT));
    List<Row> all = new ArrayList<>();
    List<String> found = new ArrayList<>();
    try (MergeSort sort =
        new MergeSort(
            columns,
            List.of(new SortKey(0, true, true)),
            40_000,
            () -> folder,
            new Cancellation())) {
      for (int batch = 0; batch < 50; batch++) {
        List<Row> rows = rows(columns, 200);
        all.addAll(rows);
        sort.add(new Batch(columns, rows));
      }
      for (Batch batch; (batch = sort.next()) != null; ) {
        IntStream.range(0, batch.size()).mapToObj(batch::row).forEach(row -> found.add(shown(row)));
      }
    }
    all.sort(
        Comparator.comparing(
            row -> (Boolean) row.get(0), Comparator.nullsFirst(Comparator.reverseOrder())));
    assertThat(found).isEqualTo(all.stream().map(SpillTest::shown).toList());
    assertThat(folder).isEmptyDirectory();
  }
}
