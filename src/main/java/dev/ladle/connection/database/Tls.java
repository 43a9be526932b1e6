package dev.ladle.connection.database;

/** How a connection to a database server is protected. */
public enum Tls {
  /**
   * {@link #OFF} for this machine itself unless a {@code ca} is given, and else {@link #VERIFY}.
   */
  AUTO,
  /** Encrypted, to a server whose certificate is trusted and names the host. */
  VERIFY,
  /** Encrypted, to whichever server answers. */
  ENCRYPT,
  OFF
}
