package dev.ladle.yaml;

/**
 * An option's type whose variables are expanded by its user, who knows the place, and not when it
 * is read.
 */
public interface Deferred {
  /** One that takes any YAML, not only a scalar. */
  interface Tree extends Deferred {}
}
