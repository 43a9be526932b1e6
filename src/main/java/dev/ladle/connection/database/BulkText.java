package dev.ladle.connection.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.ladle.data.Row;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rows as the tab-separated UTF-8 that both LOAD DATA and COPY read. */
final class BulkText {
  private static final byte[] HEX = "0123456789abcdef".getBytes(UTF_8);

  private final String beforeBytes;
  private final Function<Instant, Object> instants;
  private byte[] bytes;
  private int size;

  /**
   * @param beforeBytes what precedes the hex digits of a binary value
   * @param instants gives what is written for an instant
   */
  BulkText(List<Row> rows, String beforeBytes, Function<Instant, Object> instants) {
    this.beforeBytes = beforeBytes;
    this.instants = instants;
    bytes = new byte[64 + (rows.isEmpty() ? 0 : rows.size() * rows.get(0).size() * 12)];
    for (Row row : rows) {
      for (int index = 0; index < row.size(); index++) {
        cell(row.get(index));
        reserve(1);
        bytes[size++] = (byte) (index + 1 < row.size() ? '\t' : '\n');
      }
    }
  }

  InputStream stream() {
    return new ByteArrayInputStream(bytes, 0, size);
  }

  private void cell(@Nullable Object value) {
    if (value == null) {
      plain("\\N");
    } else if (value instanceof String text) {
      escaped(text.getBytes(UTF_8));
    } else if (value instanceof Long number) {
      reserve(20);
      size = NumberOutput.outputLong(number, bytes, size);
    } else if (value instanceof BigDecimal number) {
      plain(number.toPlainString());
    } else if (value instanceof Double number) {
      plain(NumberOutput.toString(number, true));
    } else if (value instanceof Boolean truth) {
      plain(truth ? "1" : "0");
    } else if (value instanceof byte[] binary) {
      plain(beforeBytes);
      reserve(2 * binary.length);
      for (byte each : binary) {
        bytes[size++] = HEX[(each >> 4) & 15];
        bytes[size++] = HEX[each & 15];
      }
    } else {
      plain(SqlTime.text(value instanceof Instant instant ? instants.apply(instant) : value));
    }
  }

  private void plain(String ascii) {
    reserve(ascii.length());
    for (int at = 0; at < ascii.length(); at++) {
      bytes[size++] = (byte) ascii.charAt(at);
    }
  }

  private void escaped(byte[] text) {
    reserve(2 * text.length);
    byte[] out = bytes;
    int at = size;
    for (byte each : text) {
      if (each == '\\' || each == '\t' || each == '\n' || each == '\r') {
        out[at++] = '\\';
        out[at++] = (byte) (each == '\t' ? 't' : each == '\n' ? 'n' : each == '\r' ? 'r' : '\\');
      } else {
        out[at++] = each;
      }
    }
    size = at;
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length + bytes.length / 2));
    }
  }
}
