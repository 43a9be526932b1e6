package dev.ladle.pipeline.commit;

import java.nio.file.Path;

/** A target that is one file. */
interface FileTarget extends Target {
  /** The local file that the step writes. */
  Path staged();
}
