package dev.ladle.run;

import dev.ladle.core.Digest;

/**
 * Names one piece of work across attempts, resumes and retries, so that committing twice is
 * committing once.
 *
 * @param run the id of the first run, which its retries keep
 * @param path the call path, visit and iteration
 */
public record CommitKey(String run, String path) {
  /** 32 hex digits, for file names and the table of commits. */
  public String digest() {
    return Digest.of(run + "\n" + path);
  }
}
