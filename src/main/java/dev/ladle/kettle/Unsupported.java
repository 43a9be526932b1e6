package dev.ladle.kettle;

import dev.ladle.core.Failure;

/** Ends the translation of a step or entry that Ladle cannot do as Kettle would. */
final class Unsupported extends Failure {
  Unsupported(String what) {
    super(what);
  }
}
