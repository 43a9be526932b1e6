package dev.ladle.console;

import dev.ladle.console.store.Store;
import dev.ladle.core.Failure;
import dev.ladle.core.Json;
import dev.ladle.yaml.InvalidDefinition;
import io.quarkus.qute.Location;
import io.quarkus.qute.Template;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** Turns whatever a route throws into a page for a browser, or problem details for a program. */
class Errors {
  private static final Logger LOG = Logger.getLogger(Errors.class);

  private final Template page;

  Errors(@Location("error") Template page) {
    this.page = page;
  }

  @ServerExceptionMapper({Exception.class, WebApplicationException.class})
  Response answer(Exception thrown, HttpServerRequest request) {
    ProblemDetails problem = describe(thrown, request);
    Response.ResponseBuilder response = Response.status(problem.status());
    boolean browser =
        !request.path().startsWith("/api/")
            && String.valueOf(request.getHeader("Accept")).contains(MediaType.TEXT_HTML);
    return browser
        ? response.type("text/html;charset=UTF-8").entity(page.data("problem", problem)).build()
        : response.type(ProblemDetails.MEDIA_TYPE).entity(Json.write(problem)).build();
  }

  private static ProblemDetails describe(Exception thrown, HttpServerRequest request) {
    if (thrown instanceof Refusal refusal) {
      return ProblemDetails.of(refusal.status(), refusal.getMessage(), List.of());
    } else if (thrown instanceof InvalidDefinition invalid) {
      return ProblemDetails.of(422, invalid.getMessage(), invalid.problems());
    } else if (thrown instanceof Failure failure) {
      return ProblemDetails.of(422, failure.getMessage(), List.of());
    } else if (thrown instanceof WebApplicationException web) {
      Response.StatusType status = web.getResponse().getStatusInfo();
      return ProblemDetails.of(
          status.getStatusCode(),
          "%s %s: %s".formatted(request.method(), request.path(), status.getReasonPhrase()),
          List.of());
    } else if (Store.isDuplicate(thrown)) {
      return ProblemDetails.of(409, "someone else has just done the same; try again", List.of());
    }
    if (Store.isOutage(thrown)) {
      LOG.warnf("%s %s failed: %s", request.method(), request.path(), thrown.getMessage());
      return ProblemDetails.of(503, "the console cannot reach its database", List.of());
    }
    LOG.errorf(thrown, "%s %s failed", request.method(), request.path());
    return ProblemDetails.of(500, "the console failed; its log says why", List.of());
  }
}
