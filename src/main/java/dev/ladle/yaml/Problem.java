package dev.ladle.yaml;

/** One thing wrong with a definition. */
public record Problem(Position position, String message) {
  @Override
  public String toString() {
    return position + ": " + message;
  }
}
