package dev.ladle.console.runs;

import dev.ladle.console.text.Nodes;
import dev.ladle.console.text.YamlEdit;
import dev.ladle.core.Failure;
import dev.ladle.yaml.Node;
import dev.ladle.yaml.YamlReader;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The days that one run's date loop covers, in place of the loop's own from and to. */
public record DateRange(String task, LocalDate from, LocalDate to) {
  /** From a form's fields; null if no task is named. */
  public static @Nullable DateRange parse(
      @Nullable String task, @Nullable String from, @Nullable String to) {
    if (task == null || task.isEmpty()) {
      return null;
    }
    try {
      return new DateRange(
          task, LocalDate.parse(String.valueOf(from)), LocalDate.parse(String.valueOf(to)));
    } catch (java.time.format.DateTimeParseException wrong) {
      throw new Failure("a range needs its first and last day, each such as 2024-01-31");
    }
  }

  /** A job's text with these days in it, so that checks, previews and the run all see them. */
  public String applyTo(String yaml) {
    Node.Mapping job = YamlReader.read("", yaml);
    List<Node> tasks = Nodes.items(job.get("tasks"));
    for (int index = 0; index < tasks.size(); index++) {
      Node.Mapping loop = Nodes.asMapping(Nodes.asMapping(tasks.get(index)).get("loop"));
      if (task.equals(Nodes.textOf(tasks.get(index), "id")) && "dates".equals(loop.text("type"))) {
        Node.Mapping moved =
            Nodes.with(
                Nodes.with(loop, "from", Nodes.text(from.toString())),
                "to",
                Nodes.text(to.toString()));
        return YamlEdit.apply(
            yaml, Nodes.put(job, List.of("tasks", String.valueOf(index), "loop"), moved));
      }
    }
    throw new Failure("this job has no task '" + task + "' that loops over dates");
  }
}
