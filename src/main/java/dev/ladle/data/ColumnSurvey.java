package dev.ladle.data;

import dev.ladle.data.ColumnType.Family;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZoneId;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What all the cells of one column of text show: the type that holds each of them unchanged, and
 * the decimal mark and day order that they prove.
 */
public final class ColumnSurvey {
  private static final int ROOMY_DIGITS = 18;
  private static final Pattern PUNCTUATED =
      Pattern.compile("-?(?:0|[1-9]\\d*(?:[\\h']\\d{3})*)?(?:[.,]\\d+)+");

  /** The column as numbers with one decimal mark, for as long as every cell is one. */
  private static final class Reading {
    boolean possible = true;
    boolean proven;
    int whole;
    int scale;

    void add(int wholeDigits, int fractionDigits) {
      whole = Math.max(whole, wholeDigits);
      scale = Math.max(scale, fractionDigits);
    }

    void add(@Nullable BigDecimal number, @Nullable BigDecimal otherReading) {
      if (number == null) {
        possible = false;
      } else {
        proven |= otherReading == null;
        add(number.precision() - number.scale(), number.scale());
      }
    }
  }

  private final @Nullable ColumnType declared;
  private final boolean commaFractions;
  private final Reading point = new Reading();
  private final Reading comma = new Reading();
  private final Set<Family> families = EnumSet.noneOf(Family.class);
  private final Set<DayOrder> orders = EnumSet.noneOf(DayOrder.class);
  private boolean onlyStrings = true;
  private boolean onlyNulls = true;
  private boolean commas;
  private boolean text;

  /**
   * @param declared the column's type, or null to infer it
   * @param commaFractions whether "1,5" may be inferred to be a number, as in a file split by ";"
   */
  public ColumnSurvey(@Nullable ColumnType declared, boolean commaFractions) {
    this.declared = declared;
    this.commaFractions = commaFractions;
  }

  /** Whether more cells could change the parser. */
  public boolean isOpen() {
    if (declared == null) {
      return !text;
    }
    return declared.isNumber()
        || EnumSet.of(Family.DATE, Family.TIMESTAMP, Family.TIMESTAMPTZ)
            .contains(declared.family());
  }

  /**
   * Adds a cell whose file says what it is. Strings of digits are numbers only in a column that has
   * real ones.
   */
  public void add(@Nullable String cell, @Nullable Family stated) {
    if (cell != null && stated != null && stated != Family.TEXT && declared == null) {
      families.add(stated);
    } else {
      add(cell);
    }
    onlyStrings &= cell == null || stated == Family.TEXT;
    onlyNulls &= cell == null;
  }

  /** Whether no cell has shown the type yet. */
  public boolean isBlank() {
    return declared == null && families.isEmpty();
  }

  private void add(@Nullable String cell) {
    if (cell == null || text || cell.isBlank()) {
      return;
    }
    String trimmed = cell.strip();
    if (declared == null) {
      Family family = family(trimmed);
      families.add(family);
      text = family == Family.TEXT;
    } else if (declared.isNumber()) {
      if (Numbers.plainScale(trimmed) != 0) {
        punctuated(Numbers.plainScale(trimmed) > 0 ? trimmed : Numbers.tidy(trimmed));
      }
    } else {
      DayOrder order = Moment.provenOrder(trimmed);
      if (order != null) {
        orders.add(order);
      }
    }
  }

  private Family family(String cell) {
    int scale = Numbers.plainScale(cell);
    if (scale == 0) {
      int digits = cell.length() - (cell.startsWith("-") ? 1 : 0);
      point.add(digits, 0);
      comma.add(digits, 0);
      boolean fits = digits < 19 || new BigInteger(cell).bitLength() < Long.SIZE;
      return fits && !cell.equals("-0") ? Family.INTEGER : Family.TEXT;
    }
    if (scale > 0 || (cell.length() < 60 && PUNCTUATED.matcher(cell).matches())) {
      punctuated(scale > 0 ? cell : Numbers.tidy(cell));
      return point.possible || comma.possible ? Family.DECIMAL : Family.TEXT;
    }
    if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
      return Family.BOOLEAN;
    }

    Moment moment = Moment.isYearFirst(cell) ? Moment.read(cell, null) : null;
    if (moment == null || (moment.time() != null && moment.time().toNanoOfDay() % 1000 != 0)) {
      return Family.TEXT;
    }
    return moment.time() == null
        ? Family.DATE
        : moment.offset() == null ? Family.TIMESTAMP : Family.TIMESTAMPTZ;
  }

  private void punctuated(String cell) {
    int scale = Numbers.plainScale(cell);
    if (scale > 0 && (scale != 3 || !comma.possible)) {
      point.add(cell.length() - scale - (cell.startsWith("-") ? 2 : 1), scale);
      point.proven |= scale != 3;
      comma.possible = false;
      return;
    }
    BigDecimal withPoint = DecimalMark.POINT.read(cell);
    BigDecimal withComma = DecimalMark.COMMA.read(cell);
    commas |= cell.contains(",");
    point.add(withPoint, withComma);
    comma.add(withComma, withPoint);
  }

  /** The mark without which some cell would be no number, if the column is one of numbers. */
  private Optional<DecimalMark> provenMark() {
    if (point.proven == comma.proven) {
      return Optional.empty();
    }
    DecimalMark mark = point.proven ? DecimalMark.POINT : DecimalMark.COMMA;
    return declared != null || inferred(mark, false).isNumber()
        ? Optional.of(mark)
        : Optional.empty();
  }

  /**
   * The parser for the column. A format or mark that is given beats what its cells prove, and that
   * beats what the file's other columns do.
   */
  public CellParser parser(
      @Nullable Strftime format,
      @Nullable DecimalMark given,
      Collection<ColumnSurvey> file,
      ZoneId zone) {
    DecimalMark mark = given;
    boolean sure = given != null;
    if (mark == null && (point.proven || comma.proven)) {
      mark = provenMark().orElse(null);
    } else if (mark == null) {
      mark = only(file.stream().flatMap(other -> other.provenMark().stream()));
      sure = mark == DecimalMark.COMMA && commaFractions;
      mark = declared == null && !sure ? null : mark;
    }
    DayOrder order =
        only(
            orders.isEmpty()
                ? file.stream().flatMap(other -> other.orders.stream())
                : orders.stream());
    return new CellParser(
        declared == null ? inferred(mark, sure) : declared, format, mark, order, zone);
  }

  private static <T> @Nullable T only(Stream<T> values) {
    List<T> distinct = values.distinct().toList();
    return distinct.size() == 1 ? distinct.get(0) : null;
  }

  private ColumnType inferred(@Nullable DecimalMark mark, boolean given) {
    if (onlyNulls) {
      return ColumnType.BLANK;
    }
    if (onlyStrings
        && !EnumSet.of(Family.DATE, Family.TIMESTAMP, Family.TIMESTAMPTZ).containsAll(families)) {
      return ColumnType.TEXT;
    }
    if (families.contains(Family.DECIMAL)
        && EnumSet.of(Family.INTEGER, Family.DECIMAL).containsAll(families)) {
      Reading reading = mark == DecimalMark.COMMA ? comma : point;
      // Without commas, "1.234.567" is as likely an id or an address as a number.
      boolean sure =
          given || (mark == DecimalMark.COMMA ? commas && commaFractions : mark != null || !commas);
      int digits = reading.whole + reading.scale;
      if (!sure || !reading.possible || digits > ColumnType.MOST_DIGITS) {
        return ColumnType.TEXT;
      }
      if (reading.scale == 0 && digits <= ROOMY_DIGITS) {
        return ColumnType.INTEGER;
      }
      return ColumnType.decimal(
          digits <= ROOMY_DIGITS ? ROOMY_DIGITS : ColumnType.MOST_DIGITS, reading.scale);
    }
    if (families.contains(Family.DOUBLE)
        && EnumSet.of(Family.INTEGER, Family.DECIMAL, Family.DOUBLE).containsAll(families)) {
      return ColumnType.DOUBLE;
    }
    if (families.equals(EnumSet.of(Family.DATE, Family.TIMESTAMP))) {
      return ColumnType.TIMESTAMP;
    }
    return families.size() == 1
        ? new ColumnType(families.iterator().next(), 0, 0)
        : ColumnType.TEXT;
  }
}
