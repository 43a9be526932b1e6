package dev.ladle.pipeline.scan;

import dev.ladle.data.Row;
import dev.ladle.data.batch.Batch;
import dev.ladle.pipeline.format.SourceFile;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The pass that reads the row of one line again, in a file that has one row to a line. */
final class LineSearch implements FileScan.Pass<List<Batch>> {
  private final FileScan scan;
  private final ColumnMatch match;
  private final RecordCodec codec;
  private final long line;
  private @Nullable Row found;

  private LineSearch(FileScan scan, ColumnMatch match, RecordCodec codec, long line) {
    this.scan = scan;
    this.match = match;
    this.codec = codec;
    this.line = line;
  }

  /**
   * @param origins each file's origin for line 0
   */
  static @Nullable Row find(
      long origin,
      Map<SourceFile, Long> origins,
      FileScan scan,
      ColumnMatch match,
      RecordCodec codec) {
    Map.Entry<SourceFile, Long> file =
        origins.entrySet().stream()
            .filter(each -> each.getValue() <= origin)
            .max(Map.Entry.comparingByValue())
            .orElse(null);
    if (file == null) {
      return null;
    }
    LineSearch search = new LineSearch(scan, match, codec, origin - file.getValue());
    scan.only(file.getKey()).run(search);
    return search.found;
  }

  @Override
  public int width() {
    return codec.columns().size();
  }

  @Override
  public List<Batch> work(SourceFile file, Records records) {
    boolean holds =
        records.size() > 0 && records.line(0) <= line && line <= records.line(records.size() - 1);
    return holds
        ? codec
            .decode(records, match.places(records.names()), scan.labels(file), 0, false)
            .batches()
        : List.of();
  }

  @Override
  public void accept(SourceFile file, List<Batch> batches) {
    for (Batch batch : batches) {
      Batch own = batch.filter(row -> batch.origins()[row] == line);
      found = own.size() > 0 ? own.row(0) : found;
    }
  }

  @Override
  public boolean isDone() {
    return found != null;
  }
}
