package dev.ladle.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.core.Failure;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  private static final ZoneId CHICAGO = ZoneId.of("America/Chicago");

  private static List<String> due(String cron, String after, int count) {
    return new Schedule(Cron.parse(cron), Schedule.Overlap.SKIP, Schedule.CatchUp.LATEST)
        .dueAfter(OffsetDateTime.parse(after).toInstant(), CHICAGO)
        .limit(count)
        .map(time -> time.atZone(CHICAGO).toOffsetDateTime().toString().substring(5))
        .toList();
  }

  @Test
  void aTimeInASkippedHourIsDueOnce() {
    assertThat(due("30 2 * * *", "2024-03-09T12:00-06:00", 2))
        .containsExactly("03-10T03:30-05:00", "03-11T02:30-05:00");
    assertThat(due("30 2 * * *", "2024-03-10T03:10-05:00", 1)).containsExactly("03-10T03:30-05:00");
    assertThat(due("0 * * * *", "2024-03-10T00:30-06:00", 3))
        .containsExactly("03-10T01:00-06:00", "03-10T03:00-05:00", "03-10T04:00-05:00");
  }

  @Test
  void aTimeInARepeatedHourIsDueOnceButAnHourlyScheduleMissesNoHour() {
    assertThat(due("30 1 * * *", "2024-11-02T12:00-05:00", 2))
        .containsExactly("11-03T01:30-05:00", "11-04T01:30-06:00");
    assertThat(due("*/30 * * * *", "2024-11-03T00:45-05:00", 5))
        .containsExactly(
            "11-03T01:00-05:00",
            "11-03T01:30-05:00",
            "11-03T01:00-06:00",
            "11-03T01:30-06:00",
            "11-03T02:00-06:00");
  }

  @Test
  void daysOfTheWeekAndMonthMeanWhatTheyDoInCron() {
    assertThat(due("0 6 * * 7", "2024-06-01T00:00-05:00", 1)).containsExactly("06-02T06:00-05:00");
    assertThat(due("0 6 4 * MON", "2024-06-01T00:00-05:00", 2))
        .containsExactly("06-03T06:00-05:00", "06-04T06:00-05:00");
    assertThat(due("0 0 29 2 *", "2024-03-01T00:00-06:00", 1)).containsExactly("02-29T00:00-06:00");
  }

  @Test
  void aScheduleThatCanNeverBeDueIsRefused() {
    for (String cron : List.of("0 0 30 2 *", "61 * * * *", "0 0 2 * * *", "daily")) {
      assertThatThrownBy(() -> Cron.parse(cron))
          .isInstanceOf(Failure.class)
          .hasMessageContaining(cron);
    }
  }
}
