package dev.ladle.testing;

import dev.ladle.core.Failure;
import dev.ladle.core.Json;
import dev.ladle.run.Event;
import dev.ladle.run.Journal;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A journal that keeps each event as its JSON, and can die at a chosen append. */
public final class MemoryJournal implements Journal {
  private final List<String> lines = new CopyOnWriteArrayList<>();
  private int appendsLeft = Integer.MAX_VALUE;

  public void dieAfter(int appends) {
    appendsLeft = appends;
  }

  public List<String> lines() {
    return lines;
  }

  @Override
  public void append(List<Event> events) {
    if (appendsLeft-- <= 0) {
      throw new Failure("the journal died");
    }
    lines.addAll(events.stream().map(Json::write).toList());
  }

  @Override
  public void replay(Consumer<Event> reader) {
    lines.forEach(line -> reader.accept(Json.read(line, Event.class)));
  }
}
