package dev.ladle.console.runs;

import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

/** A row of {@code iteration}. */
@Entity
@Table(name = "iteration")
public class IterationEntity extends WorkEntity {
  int number;

  /** In a loop that has a calendar, the id of its day there. */
  @Nullable String calendar;
}
