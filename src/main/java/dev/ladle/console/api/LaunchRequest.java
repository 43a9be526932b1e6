package dev.ladle.console.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.core.Failure;
import dev.ladle.core.Json;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The values and base time that a launch and a preview both take. */
interface LaunchRequest extends Bodies.Body {
  @Nullable Map<String, JsonNode> variables();

  @Nullable String at();

  /** Numbers and booleans are taken as they were written. */
  default Map<String, String> values() {
    Map<String, String> values = new LinkedHashMap<>();
    Objects.requireNonNullElse(variables(), Map.<String, JsonNode>of())
        .forEach(
            (name, value) -> {
              if (!value.isValueNode() || value.isNull()) {
                throw new Failure("the variable '" + name + "' takes text, a number or a boolean");
              }
              values.put(name, value.isNumber() ? Json.write(value) : value.asText());
            });
    return values;
  }

  default @Nullable Instant baseTime() {
    return time("at", at());
  }

  static @Nullable Instant time(String name, @Nullable String text) {
    try {
      OffsetDateTime time = text == null ? null : OffsetDateTime.parse(text.strip());
      if (time != null && (time.getYear() < 1 || time.getYear() > 9999)) {
        throw new DateTimeException("out of range");
      }
      return time == null ? null : time.toInstant();
    } catch (DateTimeException wrong) {
      throw new Failure(
          "'%s' must be an ISO time with an offset, such as 2024-04-01T09:00:00+09:00"
              .formatted(name),
          wrong);
    }
  }
}
