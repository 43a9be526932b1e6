package dev.ladle.run;

/** Encrypts the values that a run derives from secrets, or reads into a secret variable. */
public interface Vault {
  String seal(String clear);

  String open(String sealed);
}
