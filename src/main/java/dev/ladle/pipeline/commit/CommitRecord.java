package dev.ladle.pipeline.commit;

import dev.ladle.pipeline.Handover;
import dev.ladle.run.BadRow;
import dev.ladle.run.StepCount;
import java.util.List;
import java.util.Map;

/**
 * What an attempt was about to commit, kept in the run's folder under its key.
 *
 * @param folder where the run's files were when it was written
 * @param pending by target, the changes that may or may not have been made
 * @param landed the targets that are known to be changed
 * @param complete whether those two cover every target, so that settling them finishes the attempt
 */
record CommitRecord(
    String folder,
    Map<String, Intent> pending,
    List<String> landed,
    boolean complete,
    Map<String, String> marks,
    List<StepCount> steps,
    List<BadRow> badRows,
    Handover handover) {

  CommitRecord settled(List<String> nowLanded, boolean nowComplete) {
    return new CommitRecord(
        folder, Map.of(), nowLanded, nowComplete, marks, steps, badRows, handover);
  }
}
