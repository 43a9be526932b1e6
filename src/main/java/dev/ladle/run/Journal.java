package dev.ladle.run;

import java.util.List;
import java.util.function.Consumer;

/** One run's events. Only the thread that executes the run appends. */
public interface Journal {
  /** Stores a group whole or not at all, and returns once it is durable. Throwing ends the run. */
  void append(List<Event> events);

  /** Gives every stored event in order, without holding them all. */
  void replay(Consumer<Event> reader);
}
