package dev.ladle.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;

/** Values as {@link Values#text} writes them, in UTF-8, with no string made for the commonest. */
public final class TextBytes {
  private static final int MOST_LONG_DIGITS = 18;
  private static final int LONGEST_NUMBER = 2 * MOST_LONG_DIGITS + 4;

  private byte[] bytes;
  private int size;

  public TextBytes(int capacity) {
    bytes = new byte[capacity];
  }

  public void add(byte b) {
    reserve(1);
    bytes[size++] = b;
  }

  public void add(byte[] more) {
    reserve(more.length);
    System.arraycopy(more, 0, bytes, size, more.length);
    size += more.length;
  }

  public void addValue(Object value) {
    reserve(LONGEST_NUMBER);
    if (value instanceof Long number) {
      size = NumberOutput.outputLong(number, bytes, size);
    } else if (value instanceof BigDecimal number && isShort(number)) {
      addDecimal(number.scaleByPowerOfTen(number.scale()).longValue(), number.scale());
    } else if (value instanceof LocalDate date && date.getYear() >= 0 && date.getYear() <= 9999) {
      addDigits(date.getYear(), 4);
      bytes[size++] = '-';
      addDigits(date.getMonthValue(), 2);
      bytes[size++] = '-';
      addDigits(date.getDayOfMonth(), 2);
    } else {
      add(Values.text(value).getBytes(UTF_8));
    }
  }

  private static boolean isShort(BigDecimal number) {
    return number.scale() > 0
        && number.scale() <= MOST_LONG_DIGITS
        && number.precision() <= MOST_LONG_DIGITS;
  }

  private void addDecimal(long unscaled, int scale) {
    if (unscaled < 0) {
      bytes[size++] = '-';
    }
    long whole = Math.abs(unscaled);
    for (int digit = 0; digit < scale; digit++) {
      whole /= 10;
    }
    size = NumberOutput.outputLong(whole, bytes, size);
    bytes[size++] = '.';
    addDigits(Math.abs(unscaled), scale);
  }

  /** Adds the last so many digits of a number. */
  private void addDigits(long number, int count) {
    long rest = number;
    for (int at = size + count - 1; at >= size; at--) {
      bytes[at] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
    size += count;
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length + bytes.length / 2));
    }
  }

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  public void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
  }

  public InputStream stream() {
    return new ByteArrayInputStream(bytes, 0, size);
  }

  @Override
  public String toString() {
    return new String(bytes, 0, size, UTF_8);
  }
}
