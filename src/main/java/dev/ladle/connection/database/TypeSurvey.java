package dev.ladle.connection.database;

import dev.ladle.connection.database.StoredColumn.Storage;
import dev.ladle.data.BadValue;
import dev.ladle.data.ColumnType;
import dev.ladle.data.ColumnType.Family;
import dev.ladle.data.Values;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Finds the type of a column whose database gives it none: the declared one if every value fits.
 */
final class TypeSurvey {
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  private final StoredColumn column;
  private @Nullable ColumnType declared;
  private boolean integers;
  private boolean wideIntegers;
  private boolean doubles;
  private boolean texts;
  private boolean bytes;
  private int whole = 1;
  private int scale;

  TypeSurvey(StoredColumn column) {
    this.column = column;
    this.scale = Math.max(0, column.scale());
    this.declared =
        column.storage() == Storage.NUMBER
            ? ColumnType.decimal(1, 0)
            : SqliteValues.declaredType(column.declared());
  }

  /** Takes a Long, Double, String or byte array. */
  void see(Object value) {
    integers |= value instanceof Long;
    wideIntegers |=
        value instanceof Long number && (number > EXACT_IN_DOUBLE || number < -EXACT_IN_DOUBLE);
    doubles |= value instanceof Double;
    texts |= value instanceof String;
    bytes |= value instanceof byte[];
    if (declared != null && declared.family() == Family.DECIMAL) {
      BigDecimal number = decimal(value);
      if (number == null) {
        declared = null;
      } else {
        whole = Math.max(whole, number.precision() - number.scale());
        scale = Math.max(scale, number.scale());
      }
    } else if (declared != null && convert(value, declared) == null) {
      declared = null;
    }
  }

  ColumnType type() {
    if (declared != null && declared.family() != Family.DECIMAL) {
      return declared;
    }
    boolean plainIntegers = integers && !doubles && !texts && column.size() == 0;
    // A whole part of one digit may be just the zero before the point.
    int digits = (whole == 1 && scale == ColumnType.MOST_DIGITS ? 0 : whole) + scale;
    if (declared != null && !plainIntegers && digits <= ColumnType.MOST_DIGITS) {
      boolean asDeclared = scale == column.scale() && digits <= column.size();
      return ColumnType.decimal(
          asDeclared ? Math.min(column.size(), ColumnType.MOST_DIGITS) : ColumnType.MOST_DIGITS,
          scale);
    }
    if (texts || (doubles && wideIntegers) || bytes == (integers || doubles)) {
      return ColumnType.TEXT;
    }
    return bytes ? ColumnType.BINARY : doubles ? ColumnType.DOUBLE : ColumnType.INTEGER;
  }

  /** The value in that type, or null if it would change. */
  static @Nullable Object convert(Object value, ColumnType type) {
    return switch (type.family()) {
      case TEXT -> Values.text(value);
      case INTEGER -> value instanceof Long ? value : null;
      case DOUBLE -> {
        if (value instanceof Long number
            && -EXACT_IN_DOUBLE <= number
            && number <= EXACT_IN_DOUBLE) {
          yield number.doubleValue();
        }
        yield value instanceof Double ? value : null;
      }
      case DECIMAL -> {
        BigDecimal number = decimal(value);
        number =
            number == null || number.scale() > type.scale() ? null : number.setScale(type.scale());
        yield number == null || number.precision() > type.precision() ? null : number;
      }
      case BOOLEAN ->
          value instanceof Long number && (number == 0 || number == 1) ? number == 1 : null;
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ ->
          value instanceof String text ? SqlTime.parse(text, type.family()) : null;
      case JSON -> json(value);
      case BINARY -> value instanceof byte[] ? value : null;
    };
  }

  private static @Nullable Object json(Object value) {
    try {
      return value instanceof byte[] ? null : Values.convert(value, ColumnType.JSON);
    } catch (BadValue invalid) {
      return null;
    }
  }

  private static @Nullable BigDecimal decimal(Object value) {
    if (value instanceof Long number) {
      return BigDecimal.valueOf(number);
    } else if (value instanceof Double number) {
      return Double.isFinite(number) ? Values.decimal(number) : null;
    }
    try {
      BigDecimal number = value instanceof String text ? new BigDecimal(text) : null;
      return number != null
              && Math.abs(number.scale()) < 100
              && number.toPlainString().equals(value)
          ? number
          : null;
    } catch (NumberFormatException other) {
      return null;
    }
  }
}
