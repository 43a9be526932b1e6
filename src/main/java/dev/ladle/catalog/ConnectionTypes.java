package dev.ladle.catalog;

import dev.ladle.connection.ConnectionType;
import dev.ladle.yaml.Shapes;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every type of connection. */
public final class ConnectionTypes {
  public static final Map<String, Class<? extends ConnectionType>> ALL =
      Shapes.byName(Stream.of(DatabaseTypes.ALL, ServiceTypes.ALL).flatMap(List::stream).toList());

  private ConnectionTypes() {}
}
