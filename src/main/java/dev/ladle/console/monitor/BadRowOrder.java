package dev.ladle.console.monitor;

import dev.ladle.run.BadRow;
import io.quarkus.qute.TemplateExtension;
import java.util.Comparator;
import java.util.List;

/** The rows that failed a run are what its reader came for, so the page starts with them. */
@TemplateExtension
final class BadRowOrder {
  private BadRowOrder() {}

  static List<BadRow> fatalFirst(List<BadRow> rows) {
    return rows.stream().sorted(Comparator.comparing(row -> !row.fatal())).toList();
  }
}
