package dev.ladle.core;

/** Thrown by work that noticed its {@link Cancellation}. */
public final class Cancelled extends RuntimeException {
  public Cancelled() {
    super("cancelled", null, false, false);
  }
}
