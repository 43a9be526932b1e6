package dev.ladle.console;

import dev.ladle.core.Failure;

/** A request that the console turns down, with the HTTP status that says why. */
public final class Refusal extends Failure {
  private final int status;

  public Refusal(int status, String message) {
    super(message);
    this.status = status;
  }

  /** {@code what} is such as "definition 'nightly'". */
  public static Refusal missing(String what) {
    return new Refusal(404, "there is no " + what);
  }

  public static Refusal forbidden(String message) {
    return new Refusal(403, message);
  }

  public static Refusal conflict(String message) {
    return new Refusal(409, message);
  }

  public int status() {
    return status;
  }
}
