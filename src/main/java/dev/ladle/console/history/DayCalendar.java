package dev.ladle.console.history;

import dev.ladle.console.page.Link;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Six months of a date loop: which days are loaded, failed or missing, and the range that is
 * picked.
 *
 * @param here its own address
 */
public record DayCalendar(
    Loop loop,
    Link here,
    YearMonth start,
    List<String> weekdays,
    List<Month> months,
    @Nullable Picked picked) {
  static final int MONTHS = 6;

  /** What is known of a day, and the tone and icon that show it. */
  public enum State {
    LOADED("succeeded", "check"),
    FAILED("failed", "close"),
    RUNNING("running", "running"),
    MISSING("warning", "warning"),
    NONE("", "");

    public final String tone;
    public final String icon;

    State(String tone, String icon) {
      this.tone = tone;
      this.icon = icon;
    }
  }

  /**
   * @param blanks how many days of its first week belong to the month before
   */
  public record Month(String title, int blanks, List<Day> days) {}

  /**
   * @param pick the address that picks it, or the range up to it
   */
  public record Day(LocalDate date, State state, boolean picked, String pick) {}

  /**
   * The loop that it shows.
   *
   * @param accounts those to choose from; none if there is just one
   * @param lines the accounts of the one day that is picked
   * @param range with {@code variables}, what launches it for the account that is chosen
   * @param behind whether older runs are still being read
   */
  public record Loop(
      String definition,
      String task,
      List<Option> accounts,
      List<Line> lines,
      String range,
      Map<String, String> variables,
      boolean behind) {}

  /** An account in the filter. */
  public record Option(String id, String label, boolean chosen) {}

  /**
   * One account on one day.
   *
   * @param log that of the iteration which left it so
   */
  public record Line(String label, State state, @Nullable String log) {}

  /** How many of the days shown are in a state. */
  public record Tally(State state, long days) {}

  /** A range of days, both ends included. */
  public record Picked(LocalDate from, LocalDate to) {
    boolean includes(LocalDate day) {
      return !day.isBefore(from) && !day.isAfter(to);
    }

    /** A click picks one day, and the next one stretches that to a range. */
    static Picked after(@Nullable Picked before, LocalDate day) {
      if (before == null || !before.from().equals(before.to())) {
        return new Picked(day, day);
      }
      return day.isBefore(before.from())
          ? new Picked(day, before.to())
          : new Picked(before.from(), day);
    }
  }

  static DayCalendar of(
      Link page,
      YearMonth start,
      Function<LocalDate, State> states,
      @Nullable Picked picked,
      Loop loop,
      Locale locale) {
    Link here = page.with("month", start);
    DateTimeFormatter title =
        DateTimeFormatter.ofPattern(locale.equals(Locale.ENGLISH) ? "MMMM y" : "y年M月", locale);
    List<Month> months = new ArrayList<>();
    for (YearMonth month = start; months.size() < MONTHS; month = month.plusMonths(1)) {
      List<Day> days = new ArrayList<>();
      for (LocalDate date : month.atDay(1).datesUntil(month.plusMonths(1).atDay(1)).toList()) {
        days.add(
            new Day(
                date,
                states.apply(date),
                picked != null && picked.includes(date),
                picking(here, Picked.after(picked, date)).toString()));
      }
      months.add(
          new Month(title.format(month), month.atDay(1).getDayOfWeek().getValue() - 1, days));
    }
    List<String> weekdays =
        Stream.of(DayOfWeek.values())
            .map(day -> day.getDisplayName(TextStyle.NARROW, locale))
            .toList();
    return new DayCalendar(loop, picking(here, picked), start, weekdays, months, picked);
  }

  private static Link picking(Link link, @Nullable Picked picked) {
    return link.with("from", picked == null ? null : picked.from())
        .with("to", picked == null ? null : picked.to());
  }

  private Stream<Day> days() {
    return months.stream().flatMap(month -> month.days().stream());
  }

  public List<Tally> tallies() {
    return Stream.of(State.LOADED, State.FAILED, State.MISSING)
        .map(state -> new Tally(state, days().filter(day -> day.state() == state).count()))
        .toList();
  }

  /** The day that is picked, if it is just one. */
  public @Nullable Day single() {
    return picked == null || !picked.from().equals(picked.to())
        ? null
        : days().filter(Day::picked).findFirst().orElse(null);
  }

  public boolean busy() {
    return loop.behind() || days().anyMatch(day -> day.state() == State.RUNNING);
  }

  public String earlier() {
    return here.with("month", start.minusMonths(MONTHS)).toString();
  }

  public String later() {
    return here.with("month", start.plusMonths(MONTHS)).toString();
  }

  public String cleared() {
    return picking(here, null).toString();
  }
}
