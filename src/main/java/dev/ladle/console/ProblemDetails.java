package dev.ladle.console;

import dev.ladle.yaml.Problem;
import jakarta.ws.rs.core.Response;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An error, as RFC 9457 has it. {@code problems} lists what is wrong with a definition. */
public record ProblemDetails(
    String title, int status, String detail, @Nullable List<Located> problems) {
  public static final String MEDIA_TYPE = "application/problem+json";

  /** One problem, and its line. */
  public record Located(String file, int line, String message) {}

  public static ProblemDetails of(int status, String detail, List<Problem> problems) {
    Response.Status known = Response.Status.fromStatusCode(status);
    List<Located> located =
        problems.stream()
            .map(
                each -> new Located(each.position().file(), each.position().line(), each.message()))
            .toList();
    return new ProblemDetails(
        known == null ? "Unprocessable Content" : known.getReasonPhrase(),
        status,
        detail,
        located.isEmpty() ? null : located);
  }
}
