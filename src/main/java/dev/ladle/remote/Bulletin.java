package dev.ladle.remote;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.ladle.pipeline.Handover;
import dev.ladle.pipeline.Outcome;
import dev.ladle.pipeline.Preview;
import dev.ladle.run.Status;
import dev.ladle.run.StepCount;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What comes back from an {@link Order}: any number of the first three, and then one of the last
 * two.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "is")
@JsonSubTypes({
  @JsonSubTypes.Type(Bulletin.Output.class),
  @JsonSubTypes.Type(Bulletin.Note.class),
  @JsonSubTypes.Type(Bulletin.Counts.class),
  @JsonSubTypes.Type(Bulletin.Ended.class),
  @JsonSubTypes.Type(Bulletin.Previewed.class)
})
public sealed interface Bulletin {
  record Output(String step, List<String> lines) implements Bulletin {}

  record Note(String step, String message) implements Bulletin {}

  record Counts(List<StepCount> steps) implements Bulletin {}

  record Ended(Outcome outcome) implements Bulletin {}

  record Previewed(Preview preview) implements Bulletin {}

  static Ended stopped(Status status, @Nullable String error) {
    return new Ended(new Outcome(status, error, List.of(), List.of(), List.of(), Handover.NOTHING));
  }

  static boolean isLast(Bulletin bulletin) {
    return bulletin instanceof Ended || bulletin instanceof Previewed;
  }
}
