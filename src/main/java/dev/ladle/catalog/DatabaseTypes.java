package dev.ladle.catalog;

import dev.ladle.connection.ConnectionType;
import java.util.List;

/** The connections that answer SQL. */
final class DatabaseTypes {
  static final List<Class<? extends ConnectionType>> ALL = List.of();

  private DatabaseTypes() {}
}
