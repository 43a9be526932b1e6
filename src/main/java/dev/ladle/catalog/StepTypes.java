package dev.ladle.catalog;

import dev.ladle.pipeline.Step;
import dev.ladle.yaml.Shapes;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every type of step, in the order of the palette and the reference. */
public final class StepTypes {
  public static final Map<String, Class<? extends Step>> ALL =
      Shapes.byName(
          Stream.of(CoreSteps.ALL, TableSteps.ALL, WebSteps.ALL, KettleSteps.ALL)
              .flatMap(List::stream)
              .toList());

  private StepTypes() {}
}
