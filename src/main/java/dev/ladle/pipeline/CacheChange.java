package dev.ladle.pipeline;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline that succeeded does to a cache.
 *
 * @param file the rows to add, if any
 * @param reset whether the rows that it held go first
 */
public record CacheChange(
    String cache, @Nullable String file, List<String> keys, Cache.Keep keep, boolean reset) {}
