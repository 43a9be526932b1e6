package dev.ladle.pipeline.commit;

import dev.ladle.core.Failure;

/** A commit was under way when its process died, and its database keeps no record of it. */
public final class UnknownOutcome extends Failure {
  UnknownOutcome(String connection) {
    super(
        "the run was interrupted while it committed to '%s', which has no table ladle_commits to say whether that went through; look at the rows there, since trying again writes them again"
            .formatted(connection));
  }
}
