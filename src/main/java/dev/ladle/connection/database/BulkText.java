package dev.ladle.connection.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.ladle.data.Row;
import dev.ladle.data.TextBytes;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rows as the tab-separated UTF-8 that both LOAD DATA and COPY read. */
final class BulkText {
  private static final byte[] NULL = {'\\', 'N'};

  private final String beforeBytes;
  private final Function<Instant, Object> instants;
  private final TextBytes bytes;

  /**
   * @param beforeBytes what precedes the hex digits of a binary value
   * @param instants gives what is written for an instant
   */
  BulkText(List<Row> rows, String beforeBytes, Function<Instant, Object> instants) {
    this.beforeBytes = beforeBytes;
    this.instants = instants;
    bytes = new TextBytes(64 + (rows.isEmpty() ? 0 : rows.size() * rows.get(0).size() * 10));
    for (Row row : rows) {
      line(row);
    }
  }

  InputStream stream() {
    return bytes.stream();
  }

  private void line(Row row) {
    for (int index = 0; index < row.size(); index++) {
      cell(row.get(index));
      bytes.add((byte) (index + 1 < row.size() ? '\t' : '\n'));
    }
  }

  private void cell(@Nullable Object value) {
    if (value == null) {
      bytes.add(NULL);
    } else if (value instanceof String text) {
      escaped(text.getBytes(UTF_8));
    } else if (value instanceof Long || value instanceof BigDecimal || value instanceof LocalDate) {
      bytes.addValue(value);
    } else {
      bytes.addValue(spelt(value));
    }
  }

  private String spelt(Object value) {
    if (value instanceof Double number) {
      return NumberOutput.toString(number, true);
    } else if (value instanceof Boolean truth) {
      return truth ? "1" : "0";
    } else if (value instanceof byte[] binary) {
      return beforeBytes + HexFormat.of().formatHex(binary);
    }
    return SqlTime.text(value instanceof Instant instant ? instants.apply(instant) : value);
  }

  private void escaped(byte[] text) {
    for (byte each : text) {
      if (each == '\\' || each == '\t' || each == '\n' || each == '\r') {
        bytes.add((byte) '\\');
        bytes.add((byte) (each == '\t' ? 't' : each == '\n' ? 'n' : each == '\r' ? 'r' : '\\'));
      } else {
        bytes.add(each);
      }
    }
  }
}
