package dev.ladle.pipeline.sql;

import dev.ladle.data.Columns;

/** A step as SQL. */
public record Relation(Columns columns) {}
