package dev.ladle.pipeline.commit;

import java.io.IOException;

/**
 * One thing that a pipeline changes: a file, or all its tables in one connection. The runner alone
 * calls these methods, once every step has ended.
 */
public interface Target extends AutoCloseable {
  /**
   * Does all that can fail short of showing the change, and says how to tell after a crash whether
   * it was made. Targets prepare in the order of their names, so locks taken here cannot cross.
   */
  Intent prepare() throws IOException;

  void commit() throws IOException;

  /**
   * In place of {@link #close}: lets go as a crash would, and leaves what is staged to be settled.
   */
  default void abandon() {
    close();
  }

  /** Undoes whatever was not committed, and lets go. Always called. */
  @Override
  void close();
}
