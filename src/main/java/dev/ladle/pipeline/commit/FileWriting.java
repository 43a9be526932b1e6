package dev.ladle.pipeline.commit;

import java.io.IOException;
import java.nio.file.Path;

/** What an output does to the file that is already there. */
public sealed interface FileWriting {
  /** The {@code mode} option of a file output. */
  enum Mode {
    REPLACE,
    APPEND;

    /** How this mode writes, given how the format appends. */
    public FileWriting or(FileWriting appending) {
      return this == REPLACE ? new Replace() : appending;
    }
  }

  record Replace() implements FileWriting {}

  /**
   * Lines go on the end.
   *
   * @param header how many of the staged file's first bytes only a new file gets
   * @param newline what the file must end with first; empty if that cannot be seen, as in gzip
   */
  record Lines(long header, byte[] newline, Inspector inspector) implements FileWriting {}

  /** What the format gains depends on the file as it is, so it is made at the commit. */
  record Merge(Merger merger) implements FileWriting {}

  /** Throws a {@link dev.ladle.core.Failure} if the new lines do not fit the file. */
  interface Inspector {
    void inspect(Path existing) throws IOException;
  }

  interface Merger {
    /**
     * Returns 0 if {@code merged} is the whole file anew. A format that is read from its end may
     * instead write only an extension, and return its trailer's length; see {@link
     * FileChange#extend}.
     */
    int merge(Path existing, Path staged, Path merged) throws IOException;
  }
}
