package dev.ladle.pipeline.format;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one file's records as text. */
public interface CellReader extends Closeable {
  /** Opens the file anew each time. */
  interface Opener {
    CellReader open(SourceFile file) throws IOException;
  }

  /** The columns' names. Where records name their own cells, the list grows as they are read. */
  List<String> names();

  /** Whether {@link #names} is whole from the start. */
  boolean hasHeader();

  @Nullable Cells next() throws IOException;
}
