package dev.ladle.core;

/** What the names that users choose are made of. */
public final class Names {
  /**
   * For a character class: what may follow a name's first character. The middle dots join words in
   * Japanese and Chinese, as in 売上・日次.
   */
  public static final String LETTERS = "\\p{L}\\p{N}_・･·";

  private Names() {}
}
