package dev.ladle.connection.database.bigquery;

import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableRow;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.data.RowCursor;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of a table or a finished query, a page at a time. */
final class BigQueryRows implements RowCursor {
  /** BigQuery also ends a page at 10 MB, and may send one with no rows that is not the last. */
  static final long PAGE_ROWS = 5000;

  /** Some rows, and the token that asks for those after them. */
  record Page(@Nullable List<TableRow> rows, @Nullable String token) {}

  private final List<TableFieldSchema> fields;
  private final Columns columns;
  private final Function<@Nullable String, Page> pages;
  private Iterator<TableRow> rows = Collections.emptyIterator();
  private @Nullable String token;

  BigQueryRows(List<TableFieldSchema> fields, Page first, Function<@Nullable String, Page> pages) {
    this.fields = fields;
    this.columns = BigQueryValues.columns(fields);
    this.pages = pages;
    turnTo(first);
  }

  private void turnTo(Page page) {
    rows = Objects.requireNonNullElse(page.rows(), List.<TableRow>of()).iterator();
    token = page.token();
  }

  @Override
  public Columns columns() {
    return columns;
  }

  @Override
  public @Nullable Row next() {
    while (!rows.hasNext()) {
      if (token == null || token.isEmpty()) {
        return null;
      }
      turnTo(pages.apply(token));
    }
    TableRow row = rows.next();
    @Nullable Object[] cells = new Object[fields.size()];
    for (int index = 0; index < cells.length; index++) {
      cells[index] =
          BigQueryValues.read(
              row.getF().get(index).getV(), fields.get(index), columns.get(index).type());
    }
    return new Row(cells, 0);
  }

  @Override
  public void close() {
    turnTo(new Page(null, null));
  }
}
