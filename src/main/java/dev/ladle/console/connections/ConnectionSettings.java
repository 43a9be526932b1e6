package dev.ladle.console.connections;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.ladle.catalog.ConnectionTypes;
import dev.ladle.connection.ConnectionType;
import dev.ladle.core.Json;
import dev.ladle.core.Secrets;
import dev.ladle.yaml.Node;
import dev.ladle.yaml.Option;
import dev.ladle.yaml.Position;
import dev.ladle.yaml.Shape;
import dev.ladle.yaml.Shapes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection's JSON, read by the roles that its type gives its options. */
record ConnectionSettings(ObjectNode json) {
  private static final TextNode MASK = TextNode.valueOf(Secrets.MASK);

  /** An option, which may be absent, and the object that holds it. */
  private record Slot(String path, ObjectNode parent, String key) {
    @Nullable JsonNode value() {
      return parent.get(key);
    }
  }

  static ConnectionSettings read(String json) {
    return new ConnectionSettings(Json.read(json, ObjectNode.class));
  }

  String type() {
    return json.path("type").asText();
  }

  /** With a mask for each secret. The names in a secret map, such as of headers, stay. */
  ConnectionSettings masked() {
    ConnectionSettings copy = new ConnectionSettings(json.deepCopy());
    for (Slot slot : copy.slots(Option.Role.SECRET)) {
      if (slot.value() instanceof ObjectNode map) {
        map.properties().forEach(entry -> entry.setValue(MASK));
      } else if (slot.value() != null) {
        slot.parent().set(slot.key(), MASK);
      }
    }
    return copy;
  }

  /**
   * These settings as they are to be stored. A secret that is masked or left out stays as it was,
   * unless it would now be sent to another address; one that is null or empty is removed.
   */
  ConnectionSettings after(@Nullable ConnectionSettings stored) {
    JsonNode earlier =
        stored != null && hasAddressOf(stored) ? stored.json : Json.MAPPER.createObjectNode();
    ConnectionSettings copy = new ConnectionSettings(json.deepCopy());
    for (Slot slot : copy.slots(Option.Role.SECRET)) {
      JsonNode kept = earlier.at(slot.path());
      if (slot.value() instanceof ObjectNode map) {
        List<String> names = map.propertyStream().map(Map.Entry::getKey).toList();
        names.forEach(name -> settle(map, name, kept.path(name)));
      } else {
        settle(slot.parent(), slot.key(), kept);
      }
    }
    return copy;
  }

  private static void settle(ObjectNode parent, String key, JsonNode kept) {
    JsonNode given = parent.get(key);
    JsonNode value = given == null || given.equals(MASK) ? kept : given;
    if (value.isMissingNode() || value.isNull() || "".equals(value.textValue())) {
      parent.remove(key);
    } else {
      parent.set(key, value);
    }
  }

  boolean hasAddressOf(ConnectionSettings other) {
    return type().equals(other.type()) && addresses().equals(other.addresses());
  }

  private Map<String, String> addresses() {
    Map<String, String> addresses = new HashMap<>();
    for (Slot slot : slots(Option.Role.ADDRESS)) {
      JsonNode value = slot.value();
      if (value != null && !value.isNull()) {
        addresses.put(slot.path(), value.isValueNode() ? value.asText() : value.toString());
      }
    }
    return addresses;
  }

  /** The texts that may name a host. A webhook's address is its secret. */
  Stream<String> targets() {
    return Stream.concat(
        addresses().values().stream(),
        slots(Option.Role.SECRET).stream()
            .map(slot -> slot.parent().path(slot.key()).asText())
            .filter(secret -> secret.matches("(?is)(https?://|jdbc:).*")));
  }

  private List<Slot> slots(Option.Role role) {
    List<Slot> found = new ArrayList<>();
    Class<? extends ConnectionType> type = ConnectionTypes.ALL.get(type());
    if (type != null) {
      collect("", json, Shapes.of(type), role, found);
    }
    return found;
  }

  private static void collect(
      String path, ObjectNode object, Shape.Fields shape, Option.Role role, List<Slot> found) {
    for (Shape.Field field : shape.fields()) {
      String at = path + "/" + field.key();
      if (field.option().role() == role) {
        found.add(new Slot(at, object, field.key()));
      } else if (field.shape() instanceof Shape.Fields fields
          && object.get(field.key()) instanceof ObjectNode nested) {
        collect(at, nested, fields, role, found);
      }
    }
  }

  /** As the engine reads it. JSON has no lines, so each value's "file" is the path of its key. */
  Node.Mapping toYaml(String name) {
    return (Node.Mapping) convert(json, new Position(name, 1));
  }

  private static Node convert(JsonNode value, Position position) {
    if (value.isObject()) {
      List<Node.Entry> entries = new ArrayList<>();
      for (Map.Entry<String, JsonNode> entry : value.properties()) {
        Position at = new Position(position.file() + "." + entry.getKey(), 1);
        entries.add(new Node.Entry(at, entry.getKey(), convert(entry.getValue(), at)));
      }
      return new Node.Mapping(position, entries);
    }
    return value.isArray()
        ? new Node.Sequence(
            position, value.valueStream().map(item -> convert(item, position)).toList())
        : new Node.Scalar(position, value.isNull() ? null : value.asText(), !value.isTextual());
  }
}
