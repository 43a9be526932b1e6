package dev.ladle.console.page;

import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.MultiMap;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;

/** Keeps every page to the console's own scripts, styles and addresses. */
@ApplicationScoped
public class ResponseHeaders {
  /** Images may be data, because Ace's style sheet holds its own. */
  private static final String POLICY =
      "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none';"
          + " frame-ancestors 'none'; form-action 'self'";

  private static final int BEFORE_SIGN_IN = 1000;

  void register(@Observes Filters filters) {
    filters.register(
        request -> {
          request.addHeadersEndHandler(ended -> add(request));
          request.next();
        },
        BEFORE_SIGN_IN);
  }

  private static void add(RoutingContext request) {
    MultiMap headers = request.response().headers();
    if (!headers.contains("Content-Security-Policy")) {
      headers.set("Content-Security-Policy", POLICY);
    }
    headers
        .set("X-Content-Type-Options", "nosniff")
        .set("Referrer-Policy", "same-origin")
        .set("X-Frame-Options", "DENY")
        .set("Cross-Origin-Opener-Policy", "same-origin")
        .set("Cross-Origin-Resource-Policy", "same-origin");
    // A webjar's path holds its version. Anything else may change with an upgrade or a sign-out.
    String path = request.request().path();
    if (!path.startsWith("/webjars/")) {
      headers.set("Cache-Control", path.startsWith("/static/") ? "no-cache" : "no-store");
    }
  }
}
