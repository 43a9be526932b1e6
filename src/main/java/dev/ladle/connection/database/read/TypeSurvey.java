package dev.ladle.connection.database.read;

import dev.ladle.connection.database.sqlite.SqliteTypes;
import dev.ladle.connection.database.type.Digits;
import dev.ladle.connection.database.type.SqlTime;
import dev.ladle.connection.database.type.StoredColumn;
import dev.ladle.connection.database.type.StoredColumn.Storage;
import dev.ladle.connection.database.type.Untyped;
import dev.ladle.data.BadValue;
import dev.ladle.data.ColumnType;
import dev.ladle.data.ColumnType.Family;
import dev.ladle.data.Values;
import dev.ladle.data.batch.ColumnVector;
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
            : SqliteTypes.declaredType(column.declared());
  }

  /** Takes {@link Untyped} cells. */
  void see(ColumnVector cells) {
    ColumnVector trial = declared == null ? null : new ColumnVector(declared, cells.size());
    for (int row = 0; row < cells.size(); row++) {
      if (cells.isNull(row)) {
        continue;
      }
      switch (Untyped.kind(cells, row)) {
        case INTEGER -> {
          integers = true;
          wideIntegers |= !isExactInDouble(Untyped.bits(cells, row));
        }
        case DOUBLE -> doubles = true;
        case DECIMAL, TEXT -> texts = true;
        case BYTES -> bytes = true;
      }
      if (declared != null
          && trial != null
          && !(declared.family() == Family.DECIMAL
              ? measure(cells, row)
              : convert(cells, row, trial))) {
        declared = null;
      }
    }
  }

  /** Notes a number's digits, and says whether the cell is one. */
  private boolean measure(ColumnVector cells, int row) {
    int fraction = shortScale(cells, row);
    int digits;
    if (fraction >= 0) {
      digits = Digits.count(shortDigits(cells, row, fraction));
    } else {
      BigDecimal number = decimal(Untyped.get(cells, row));
      if (number == null) {
        return false;
      }
      fraction = number.scale();
      digits = number.precision();
    }
    whole = Math.max(whole, digits - fraction);
    scale = Math.max(scale, fraction);
    return true;
  }

  /** The scale of a number whose digits a long holds; -1 for any other cell. */
  private static int shortScale(ColumnVector cells, int row) {
    return switch (Untyped.kind(cells, row)) {
      case INTEGER, DECIMAL -> Untyped.scale(cells, row);
      case DOUBLE -> Digits.scaleOf(Double.longBitsToDouble(Untyped.bits(cells, row)));
      case TEXT, BYTES -> -1;
    };
  }

  private static long shortDigits(ColumnVector cells, int row, int scale) {
    long bits = Untyped.bits(cells, row);
    return Untyped.kind(cells, row) == Untyped.Kind.DOUBLE
        ? Digits.of(Double.longBitsToDouble(bits), scale)
        : bits;
  }

  private static boolean isExactInDouble(long number) {
    return -EXACT_IN_DOUBLE <= number && number <= EXACT_IN_DOUBLE;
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

  /** Adds an {@link Untyped} cell to a vector, unless that would change it. */
  static boolean convert(ColumnVector cells, int row, ColumnVector into) {
    if (cells.isNull(row)) {
      into.addNull();
      return true;
    }
    Untyped.Kind kind = Untyped.kind(cells, row);
    Family family = into.type().family();
    int scale = family == Family.DECIMAL ? shortScale(cells, row) : -1;
    if ((family == Family.INTEGER && kind == Untyped.Kind.INTEGER)
        || (family == Family.DOUBLE && kind == Untyped.Kind.DOUBLE)) {
      into.addLong(Untyped.bits(cells, row));
    } else if ((family == Family.TEXT && kind == Untyped.Kind.TEXT)
        || (family == Family.BINARY && kind == Untyped.Kind.BYTES)) {
      Untyped.copy(cells, row, into);
    } else if (scale < 0 || !Digits.addExact(shortDigits(cells, row, scale), scale, into)) {
      Object value = convert(Untyped.get(cells, row), into.type());
      if (value == null) {
        return false;
      }
      into.add(value);
    }
    return true;
  }

  /** The value in a type that is not its own, or null if it would change. */
  private static @Nullable Object convert(Object value, ColumnType type) {
    return switch (type.family()) {
      case TEXT -> Values.text(value);
      case INTEGER, BINARY -> null;
      case DOUBLE ->
          value instanceof Long number && isExactInDouble(number) ? number.doubleValue() : null;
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
