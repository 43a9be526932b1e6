package dev.ladle.variable;

import dev.ladle.core.Failure;
import dev.ladle.core.Spelling;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A time zone, as an option. */
public record Zone(ZoneId id) {
  public static Zone parse(String text) {
    try {
      return new Zone(ZoneId.of(text.strip()));
    } catch (DateTimeException unknown) {
      String hint = Spelling.nearest(text, ZoneId.getAvailableZoneIds()).orElse("Asia/Tokyo");
      throw new Failure("unknown zone '" + text + "'; write one such as '" + hint + "'", unknown);
    }
  }

  public static List<String> suggestions() {
    return List.of(
        "UTC",
        "Asia/Tokyo",
        "Asia/Shanghai",
        "Europe/London",
        "Europe/Berlin",
        "America/New_York",
        "America/Los_Angeles");
  }

  /** The same moment in the zone, if one is given. */
  public static ZonedDateTime move(ZonedDateTime time, @Nullable Zone zone) {
    return zone == null ? time : time.withZoneSameInstant(zone.id());
  }
}
