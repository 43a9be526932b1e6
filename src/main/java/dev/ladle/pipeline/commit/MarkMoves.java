package dev.ladle.pipeline.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.core.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Changes to files in the folder of marks, which are named from there. Empty content deletes one.
 *
 * @param complete what changes once every target has landed
 * @param partial by target, what changes if that one lands and another does not
 * @param guards files that name the commit's record until the changes are made. Whoever finds one
 *     settles that record first, and a record that they do not name moves nothing, so no mark is
 *     read too early or moved back.
 */
public record MarkMoves(
    Map<String, String> complete, Map<String, Map<String, String>> partial, List<String> guards) {
  public static final MarkMoves NONE = new MarkMoves(Map.of(), Map.of(), List.of());

  /** The record that a guard names. */
  static Optional<Path> recordOf(Path marks, String guard) throws IOException {
    Path file = marks.resolve(guard);
    return Files.exists(file)
        ? Optional.of(marks.resolve(Files.readString(file)).toAbsolutePath().normalize())
        : Optional.empty();
  }

  void guard(Path marks, Path record) throws IOException {
    // Relative, so that it holds in a home folder that was restored to another place.
    Path relative = marks.toAbsolutePath().normalize().relativize(record);
    for (String guard : guards) {
      Disk.replace(marks.resolve(guard), relative.toString().getBytes(UTF_8));
    }
  }

  /** Makes the changes that follow from the targets that landed, unless they were made before. */
  void apply(Path marks, Path record, List<String> landed, boolean all, Commit.Probe probe)
      throws IOException {
    for (String guard : guards) {
      if (!recordOf(marks, guard).equals(Optional.of(record))) {
        return;
      }
    }
    for (Map<String, String> files :
        all
            ? List.of(complete)
            : landed.stream().map(target -> partial.getOrDefault(target, Map.of())).toList()) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        if (file.getValue().isEmpty()) {
          Files.deleteIfExists(marks.resolve(file.getKey()));
        } else {
          Disk.replace(marks.resolve(file.getKey()), file.getValue().getBytes(UTF_8));
        }
        probe.passed("marked");
      }
    }
    for (String guard : guards) {
      Files.deleteIfExists(marks.resolve(guard));
    }
  }
}
