package dev.ladle.yaml;

/** A record with rules across its options. They are checked as soon as its values are known. */
public interface Checked {
  void check(Objections objections);

  /** Takes what is wrong, by the key to point at. */
  interface Objections {
    void add(String key, String message);
  }
}
