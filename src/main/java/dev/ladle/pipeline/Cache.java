package dev.ladle.pipeline;

import java.util.List;

/**
 * A cache as it stands: Parquet files in the run's folder, in the order of their arrival, and the
 * first output's key rule.
 *
 * @param cleared whether the files now only give the columns
 */
public record Cache(List<String> files, List<String> keys, Keep keep, boolean cleared) {
  /** Which of several rows with one key stay. */
  public enum Keep {
    ALL,
    FIRST,
    LAST
  }
}
