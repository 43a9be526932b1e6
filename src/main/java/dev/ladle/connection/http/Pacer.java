package dev.ladle.connection.http;

import dev.ladle.connection.Site;
import dev.ladle.core.Cancellation;
import dev.ladle.core.Digest;
import java.util.function.Supplier;

/**
 * Keeps requests within a {@link RateLimit}. A permit comes back one period after its answer, not
 * after its start, so no delay on the way can bunch requests up at the server.
 */
interface Pacer {
  /** Makes the exchange once the limit allows it. */
  Answer pace(Supplier<Answer> exchange, Cancellation cancellation);

  static Pacer of(RateLimit limit, Site site) {
    return site.shared() == null
        ? new LocalPacer(limit)
        : new SharedPacer(limit, site.shared().resolve("rate-" + Digest.of(site.name())));
  }
}
