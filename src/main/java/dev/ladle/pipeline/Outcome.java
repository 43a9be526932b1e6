package dev.ladle.pipeline;

import dev.ladle.run.BadRow;
import dev.ladle.run.Status;
import dev.ladle.run.StepCount;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt ended: succeeded, failed or cancelled. Its error and bad rows have secrets masked.
 *
 * @param committed after a failure, the targets that were changed all the same; another attempt
 *     with the same key leaves them alone
 */
public record Outcome(
    Status status,
    @Nullable String error,
    List<StepCount> steps,
    List<BadRow> badRows,
    List<String> committed,
    Handover handover) {}
