package dev.ladle.connection.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.core.Json;
import java.net.URI;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP request, less its connection's credentials.
 *
 * @param reads whether it changes nothing that matters, whatever its method
 */
public record Request(
    Method method, URI uri, Map<String, String> headers, @Nullable Body body, boolean reads) {
  public Request(Method method, URI uri, Map<String, String> headers, @Nullable Body body) {
    this(method, uri, headers, body, method == Method.GET || method == Method.HEAD);
  }

  /** What a request sends. */
  public record Body(String type, String text) {
    public static Body json(JsonNode json) {
      return new Body("application/json", Json.write(json));
    }

    public static Body form(Map<String, String> fields) {
      return new Body(
          "application/x-www-form-urlencoded",
          fields.entrySet().stream()
              .map(field -> Urls.encode(field.getKey()) + "=" + Urls.encode(field.getValue()))
              .collect(Collectors.joining("&")));
    }
  }

  public static Request get(URI uri) {
    return new Request(Method.GET, uri, Map.of(), null);
  }

  public static Request post(URI uri, Body body) {
    return new Request(Method.POST, uri, Map.of(), body);
  }

  public Request to(URI other) {
    return new Request(method, other, headers, body, reads);
  }

  public Request sending(Body other) {
    return new Request(method, uri, headers, other, reads);
  }

  /** The same request, known to be harmless: a search by POST, or a sign-in. */
  public Request asRead() {
    return new Request(method, uri, headers, body, true);
  }

  /** Whether sending it twice does no more than sending it once. */
  boolean isRepeatable() {
    return reads
        || method == Method.PUT
        || method == Method.DELETE
        || headers.entrySet().stream()
            .anyMatch(
                header ->
                    header.getKey().matches("(?i)(x-)?idempotency-key")
                        && !header.getValue().isBlank());
  }

  /** Leaves out the query, where some services want a key. */
  @Override
  public String toString() {
    return method + " " + (uri.getRawPath().isEmpty() ? "/" : uri.getRawPath());
  }
}
