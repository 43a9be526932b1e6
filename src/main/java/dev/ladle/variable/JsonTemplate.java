package dev.ladle.variable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.yaml.Deferred;
import dev.ladle.yaml.Node;
import java.math.BigDecimal;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * YAML that is sent as JSON. Unquoted numbers and booleans keep their type, and a variable stays
 * inside its string.
 */
public record JsonTemplate(Node node, Scope scope) implements Deferred.Tree {
  private static final Pattern NUMBER = Pattern.compile("-?(?:0|[1-9]\\d*)(?:\\.\\d+)?");

  public JsonNode json() {
    return json(template -> JsonNodeFactory.instance.textNode(template.text()));
  }

  /** As above, with the caller's own way to expand each string. */
  public JsonNode json(Function<Template, JsonNode> strings) {
    return json(node, strings);
  }

  private JsonNode json(Node part, Function<Template, JsonNode> strings) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (part instanceof Node.Mapping mapping) {
      ObjectNode object = nodes.objectNode();
      mapping
          .entries()
          .forEach(
              entry ->
                  object.set(
                      strings.apply(Template.of(entry.key(), scope)).asText(),
                      json(entry.value(), strings)));
      return object;
    }
    if (!(part instanceof Node.Scalar scalar)) {
      ArrayNode array = nodes.arrayNode();
      part.asList().forEach(item -> array.add(json(item, strings)));
      return array;
    }
    String text = scalar.text();
    if (text == null) {
      return nodes.nullNode();
    } else if (scalar.plain() && (text.equals("true") || text.equals("false"))) {
      return nodes.booleanNode(text.equals("true"));
    } else if (scalar.plain() && NUMBER.matcher(text).matches()) {
      return nodes.numberNode(new BigDecimal(text));
    }
    return strings.apply(Template.of(text, scope));
  }
}
