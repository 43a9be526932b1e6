package dev.ladle.run;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a run, task, iteration or attempt stands. */
public enum Status {
  QUEUED,
  RUNNING,
  SUCCEEDED,
  FAILED,
  CANCELLED,
  SKIPPED;

  public boolean isFinal() {
    return this != QUEUED && this != RUNNING;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
