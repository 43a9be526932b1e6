package dev.ladle.yaml;

import dev.ladle.core.Failure;
import java.util.List;
import java.util.stream.Collectors;

/** A definition that cannot run; the message has a problem a line. */
public final class InvalidDefinition extends Failure {
  private final List<Problem> problems;

  public InvalidDefinition(List<Problem> problems) {
    super(problems.stream().map(Problem::toString).collect(Collectors.joining("\n")));
    this.problems = List.copyOf(problems);
  }

  public InvalidDefinition(Position position, String message) {
    this(List.of(new Problem(position, message)));
  }

  public List<Problem> problems() {
    return problems;
  }
}
