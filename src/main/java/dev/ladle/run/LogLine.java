package dev.ladle.run;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One line of a run's log, with secrets masked.
 *
 * @param task its id, after those of its callers, as in "nightly/load"; null for the run's own
 * @param iteration of this task or else of its nearest looped caller; 0 for none
 * @param bare whether it is the output of a log step or task, and not Ladle's own remark
 */
public record LogLine(
    Instant time,
    Level level,
    @Nullable String task,
    int visit,
    int iteration,
    boolean bare,
    String message) {

  /** How much a line matters. */
  public enum Level {
    /** How an iteration, or a task inside one, ended: too many lines for a terminal. */
    DETAIL,
    INFO,
    WARNING,
    ERROR
  }
}
