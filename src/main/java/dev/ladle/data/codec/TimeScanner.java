package dev.ladle.data.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.data.Bytes;
import dev.ladle.data.DayOrder;
import dev.ladle.data.Strftime;
import dev.ladle.data.batch.ColumnVector;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Takes apart a date or time that is written in ASCII digits, in a usual order or by a format. It
 * holds the parts of the last one that it took.
 */
final class TimeScanner {
  private static final String MONTHS = "janfebmaraprmayjunjulaugsepoctnovdec";
  private static final int NO_OFFSET = Integer.MIN_VALUE;

  boolean hasDate;
  boolean hasTime;

  /** Whether {@link #settle} must say which of the first two numbers is the day. */
  boolean yearLast;

  int year;
  int month;
  int day;
  private int hour;
  private int minute;
  private int second;
  private int micro;
  private int offset;
  private byte[] bytes = {};
  private int at;
  private int until;
  private boolean fits;

  /**
   * A format as the bytes that {@link #scan(byte[], int, int, byte[])} follows; null if it has
   * rarer codes, or leaves a field to be worked out.
   */
  static byte @Nullable [] plan(Strftime format) {
    String pattern =
        format
            .toString()
            .replace("%F", "%Y-%m-%d")
            .replace("%T", "%H:%M:%S")
            .replace("%R", "%H:%M")
            .replace("%-", "%")
            .replace("%:z", "%:");
    char[] codes = pattern.replaceAll("(?s)%(.)|.", "$1").toCharArray();
    Arrays.sort(codes);
    String date = "(Ybd|Ydm|bdy|dmy)";
    String time = "(HM(S|Sf)?|IM(S|Sf)?p)";
    String sorted = new String(codes);
    String ofDate = sorted.replaceAll("[^Ybdmy]", "");
    String ofTime = sorted.replaceAll("[Ybdmyz:]", "");
    String ofZone = sorted.replaceAll("[^z:]", "");
    boolean whole =
        ofDate.matches(date + "?")
            && ofTime.matches(time + "?")
            && (ofZone.isEmpty()
                || (ofZone.length() == 1 && !ofDate.isEmpty() && !ofTime.isEmpty()));
    return whole && !format.toString().contains("%%") ? pattern.getBytes(UTF_8) : null;
  }

  private void begin(byte[] text, int from, int end) {
    bytes = text;
    at = from;
    until = end;
    fits = true;
    hasDate = false;
    hasTime = false;
    yearLast = false;
    hour = 0;
    minute = 0;
    second = 0;
    micro = 0;
    offset = NO_OFFSET;
  }

  /** Returns false for any other spelling, or a time that does not exist. */
  boolean scan(byte[] text, int from, int end) {
    begin(text, from, end);
    if (end - from >= 10
        && text[from + 4] == text[from + 7]
        && isDateMark(text[from + 4])
        && wholeDate(text, from)) {
      return timeAfterDate();
    }
    int first = number(1, 4);
    int length = at - from;
    if (length <= 2 && peek() == ':') {
      at = from;
      time();
      return isWhole();
    }
    hasDate = true;
    yearLast = length <= 2;
    fits &= length != 3;
    boolean packed = length == 4 && !isDateMark(peek());
    month = packed ? number(2, 2) : afterDateMark(1, 2);
    day = packed ? number(2, 2) : afterDateMark(yearLast ? 4 : 1, yearLast ? 4 : 2);
    year = yearLast ? day : first;
    day = yearLast ? first : day;
    return timeAfterDate();
  }

  /** Takes the commonest spelling, 2024-03-01, in one step. */
  private boolean wholeDate(byte[] text, int from) {
    long head = Bytes.word(text, from);
    long digits =
        (head & 0xFFFFFFFFL)
            | (head >>> 8 & 0xFFFF00000000L)
            | (Bytes.word(text, from + 2) & 0xFFFF000000000000L);
    hasDate = Bytes.leadingDigits(digits) == Long.BYTES;
    int number = (int) Bytes.digits(digits, Long.BYTES);
    year = number / 10_000;
    month = number / 100 % 100;
    day = number % 100;
    at += hasDate ? 10 : 0;
    return hasDate;
  }

  private boolean timeAfterDate() {
    if (take('T') || take(' ')) {
      time();
    }
    return isWhole();
  }

  private static boolean isDateMark(int c) {
    return c == '-' || c == '/' || c == '.';
  }

  private int afterDateMark(int least, int most) {
    fits &= isDateMark(peek());
    at++;
    return number(least, most);
  }

  private void time() {
    hasTime = true;
    hour = number(1, 2);
    fits &= take(':');
    minute = number(2, 2);
    if (take(':')) {
      second = number(2, 2);
      if (take('.')) {
        fraction();
      }
    }
    if (take(' ') && (peek() == 'A' || peek() == 'P')) {
      hour = halfDay();
    }
    if (take('Z')) {
      offset = 0;
    } else if (peek() == '+' || peek() == '-') {
      offset(until - at == 6, until - at > 3);
    }
  }

  boolean scan(byte[] text, int from, int end, byte[] plan) {
    begin(text, from, end);
    boolean pm = false;
    boolean twelveHours = false;
    for (int step = 0; step < plan.length && fits; step++) {
      if (plan[step] != '%') {
        fits = take(plan[step]);
        continue;
      }
      // A number that touches another code has its full width.
      int least =
          (step + 2 < plan.length && plan[step + 2] == '%') || (step > 1 && plan[step - 2] == '%')
              ? 2
              : 1;
      switch (plan[++step]) {
        case 'Y' -> year = number(4, 4);
        case 'y' -> year = 1969 + (number(2, 2) + 31) % 100;
        case 'm' -> month = number(least, 2);
        case 'b' -> month = monthName();
        case 'd' -> {
          day = number(least, 2);
          hasDate = true;
        }
        case 'H', 'I' -> {
          hour = number(least, 2);
          hasTime = true;
        }
        case 'M' -> minute = number(least, 2);
        case 'S' -> second = number(least, 2);
        case 'f' -> fraction();
        case 'p' -> {
          twelveHours = true;
          pm = isPm();
        }
        default -> offset(plan[step] == ':', true);
      }
    }
    hour = twelveHours ? ofHalfDay(pm) : hour;
    return isWhole();
  }

  private int monthName() {
    for (int name = 0; at + 3 <= until && name < MONTHS.length(); name += 3) {
      if ((bytes[at] | 0x20) == MONTHS.charAt(name)
          && (bytes[at + 1] | 0x20) == MONTHS.charAt(name + 1)
          && (bytes[at + 2] | 0x20) == MONTHS.charAt(name + 2)) {
        at += 3;
        return name / 3 + 1;
      }
    }
    fits = false;
    return 0;
  }

  private int halfDay() {
    return ofHalfDay(isPm());
  }

  private boolean isPm() {
    boolean pm = take('P');
    fits &= (pm || take('A')) && take('M');
    return pm;
  }

  private int ofHalfDay(boolean pm) {
    fits &= hour >= 1 && hour <= 12;
    return hour % 12 + (pm ? 12 : 0);
  }

  private void fraction() {
    int from = at;
    int nanos = number(1, 9);
    for (int digit = at - from; digit < 9; digit++) {
      nanos *= 10;
    }
    fits &= nanos % 1000 == 0;
    micro = nanos / 1000;
  }

  private void offset(boolean colon, boolean withMinutes) {
    boolean behind = take('-');
    fits &= behind || take('+');
    int hours = number(2, 2);
    fits &= !colon || take(':');
    int minutes = withMinutes ? number(2, 2) : 0;
    fits &= hours < 18 && minutes < 60;
    offset = (hours * 3600 + minutes * 60) * (behind ? -1 : 1);
  }

  private int peek() {
    return at < until ? bytes[at] : 0;
  }

  private boolean take(int wanted) {
    boolean found = at < until && bytes[at] == wanted;
    at += found ? 1 : 0;
    return found;
  }

  private int number(int least, int most) {
    int number = 0;
    int end = Math.min(until, at + most);
    int place = at;
    for (; place < end && bytes[place] >= '0' && bytes[place] <= '9'; place++) {
      number = number * 10 + bytes[place] - '0';
    }
    fits &= place - at >= least;
    at = place;
    return number;
  }

  private boolean isWhole() {
    return fits
        && at == until
        && hour < 24
        && minute < 60
        && second < 60
        && (!hasDate || yearLast || isReal(month, day));
  }

  private boolean isReal(int ofMonth, int ofDay) {
    return ofMonth >= 1
        && ofMonth <= 12
        && ofDay >= 1
        && (ofDay <= 28 || ofDay <= Month.of(ofMonth).length(Year.isLeap(year)));
  }

  /** The only order in which a {@link #yearLast} date exists, if there is just one. */
  @Nullable DayOrder provenOrder() {
    boolean dayFirst = isReal(month, day);
    return dayFirst == isReal(day, month)
        ? null
        : dayFirst ? DayOrder.DAY_FIRST : DayOrder.MONTH_FIRST;
  }

  /** Returns whether a {@link #yearLast} date exists in this order. */
  boolean settle(DayOrder order) {
    if (order == DayOrder.MONTH_FIRST) {
      int first = day;
      day = month;
      month = first;
    }
    return isReal(month, day);
  }

  boolean hasOffset() {
    return offset != NO_OFFSET;
  }

  int offsetSeconds() {
    return offset;
  }

  long epochDay() {
    return LocalDate.of(year, month, day).toEpochDay();
  }

  long microOfDay() {
    return (hour * 3600L + minute * 60L + second) * ColumnVector.MICROS + micro;
  }
}
