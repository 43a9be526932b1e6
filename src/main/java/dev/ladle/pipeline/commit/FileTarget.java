package dev.ladle.pipeline.commit;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** A target that is one file. */
interface FileTarget extends Target {
  /** The local file that the step writes. */
  Path staged();

  /** Whether its rows are added to the file's, so that committing twice would double them. */
  boolean appends();

  /**
   * Has the prepared file outlast a crash until it is settled. Returns the names that it can have.
   */
  default List<Path> keepUntilSettled() {
    return List.of();
  }

  /** A digest of what the step wrote. */
  default String digest() throws IOException {
    Checksum first = new CRC32C();
    Checksum second = new CRC32();
    try (InputStream in = Files.newInputStream(staged())) {
      byte[] bytes = new byte[1 << 16];
      for (int length; (length = in.read(bytes)) > 0; ) {
        first.update(bytes, 0, length);
        second.update(bytes, 0, length);
      }
    }
    return first.getValue() + " " + second.getValue();
  }
}
