package dev.ladle.pipeline.graph;

import dev.ladle.pipeline.graph.Stage.Edge;
import dev.ladle.pipeline.graph.StepGraph.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Carries out {@link Unfolding#separate}. A stage's choice is its outlet of each source above it.
 */
final class Separation {
  private record Variant(Stage stage, Map<Stage, String> choice) {}

  private final List<Stage> flowOrder;
  private final Map<Stage, Map<Stage, String>> choices;
  private final Map<Stage, List<Edge>> inputs = new HashMap<>();
  private final Map<Stage, Set<Stage>> upstream = new HashMap<>();
  private final Map<Variant, Stage> copies = new HashMap<>();

  Separation(List<Stage> flowOrder, Map<Stage, Map<Stage, String>> ends) {
    this.flowOrder = flowOrder;
    choices = new HashMap<>(ends);
    for (Stage stage : flowOrder) {
      inputs.put(stage, List.copyOf(stage.inputs()));
      upstream.put(stage, stage.upstream());
    }
  }

  /** From the last stage back, so that each has been chosen for by a reader before its own turn. */
  void rewire() {
    List<Stage> written = new ArrayList<>(flowOrder);
    for (int index = written.size() - 1; index >= 0; index--) {
      Stage stage = written.get(index);
      Map<Stage, String> choice = choices.getOrDefault(stage, Map.of());
      List<Edge> edges = Objects.requireNonNull(inputs.get(stage));
      for (int input = 0; input < edges.size(); input++) {
        Edge edge = edges.get(input);
        stage.reread(input, supplier(edge.from(), choice), outlet(edge, choice));
      }
    }
  }

  private static String outlet(Edge edge, Map<Stage, String> choice) {
    return edge.outlet().equals(Source.MAIN)
        ? choice.getOrDefault(edge.from(), Source.MAIN)
        : edge.outlet();
  }

  /** The stage itself if it has made the same choice or none yet, and else a copy of it. */
  private Stage supplier(Stage stage, Map<Stage, String> wanted) {
    Map<Stage, String> choice = new HashMap<>(wanted);
    choice.keySet().retainAll(Objects.requireNonNull(upstream.get(stage)));
    if (choice.isEmpty() || choices.computeIfAbsent(stage, unchosen -> choice).equals(choice)) {
      return stage;
    }
    Stage copy = copies.get(new Variant(stage, choice));
    if (copy == null) {
      copy = stage.copy();
      copies.put(new Variant(stage, choice), copy);
      flowOrder.add(flowOrder.indexOf(stage), copy);
      for (Edge edge : Objects.requireNonNull(inputs.get(stage))) {
        copy.read(supplier(edge.from(), choice), outlet(edge, choice), edge.name());
      }
    }
    return copy;
  }
}
