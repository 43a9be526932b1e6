package dev.ladle.console.access;

/** See {@link OpenTo}. */
public enum Audience {
  /** Only for the paths that {@link Door} lets through without sign-in. */
  ANYONE,
  SIGNED_IN,
  /** The installation's administrators. */
  ADMINISTRATORS
}
