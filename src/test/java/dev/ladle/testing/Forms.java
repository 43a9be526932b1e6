package dev.ladle.testing;

import dev.ladle.console.form.Control;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Generated forms, without a browser. */
public final class Forms {
  private Forms() {}

  /** What a browser would send for the controls, untouched. */
  public static Map<String, String> sent(List<Control> controls) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Control control : controls) {
      String name = control.caption().name();
      if (control instanceof Control.Input input) {
        values.put(name, input.value());
      } else if (control instanceof Control.Group group) {
        if (group.optional()) {
          values.put(name, String.valueOf(group.on()));
        }
        if (group.on()) {
          values.put(name + ".was", group.type());
        }
        values.putAll(sent(group.controls()));
      } else {
        for (Control.Line line : ((Control.Rows) control).lines()) {
          values.putAll(sent(Stream.of(line.key(), line.lead()).filter(Objects::nonNull).toList()));
          values.putAll(sent(line.more()));
        }
      }
    }
    return values;
  }
}
