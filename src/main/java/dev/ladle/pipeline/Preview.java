package dev.ladle.pipeline;

import dev.ladle.data.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns that enter and leave a step, and the first rows that it puts out, as text with
 * secrets masked.
 */
public record Preview(
    List<Column> input, List<Column> columns, List<List<@Nullable String>> rows) {}
