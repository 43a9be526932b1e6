package dev.ladle.run;

import org.jspecify.annotations.Nullable;

/**
 * How far one step has come.
 *
 * @param rows what it put out or wrote
 * @param errors its bad rows
 * @param misses for a lookup, the rows that found no match
 * @param buffer while it runs, how full the fullest buffer after it is, from 0 to 100
 */
public record StepCount(
    String id, long rows, long errors, @Nullable Long misses, @Nullable Integer buffer) {}
