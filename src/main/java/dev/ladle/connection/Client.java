package dev.ladle.connection;

/**
 * An opened connection. Several threads use it at once, and its errors are {@link
 * dev.ladle.core.Failure}s.
 */
public interface Client extends AutoCloseable {
  /** Reaches the system without changing it, and says in a few words what answered. */
  String test();

  @Override
  void close();
}
