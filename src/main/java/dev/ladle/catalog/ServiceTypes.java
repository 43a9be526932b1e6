package dev.ladle.catalog;

import dev.ladle.connection.ConnectionType;
import dev.ladle.connection.http.HttpConnection;
import java.util.List;

/** The connections to web APIs, messengers and remote files. */
final class ServiceTypes {
  static final List<Class<? extends ConnectionType>> ALL = List.of(HttpConnection.class);

  private ServiceTypes() {}
}
