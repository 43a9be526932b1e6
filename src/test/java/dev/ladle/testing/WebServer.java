package dev.ladle.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.ladle.core.Json;
import dev.ladle.core.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An HTTP server on loopback that records what it is asked. */
public final class WebServer implements AutoCloseable {
  /**
   * @param target the path and query, as sent
   */
  public record Call(
      String method, String target, Map<String, List<String>> headers, String body, long nanos) {
    public String path() {
      return target.split("\\?", 2)[0];
    }

    public @Nullable String header(String name) {
      return headers.containsKey(name) ? headers.get(name).get(0) : null;
    }

    public Map<String, String> query() {
      return fields(target.contains("?") ? target.split("\\?", 2)[1] : "");
    }

    public Map<String, String> form() {
      return fields(body);
    }

    public JsonNode json() {
      return Json.read(body, JsonNode.class);
    }

    private static Map<String, String> fields(String encoded) {
      return Stream.of(encoded.split("&"))
          .filter(field -> field.contains("="))
          .map(field -> field.split("=", 2))
          .collect(
              Collectors.toMap(
                  pair -> URLDecoder.decode(pair[0], UTF_8),
                  pair -> URLDecoder.decode(pair[1], UTF_8)));
    }
  }

  /**
   * @param status 0 to hang up without an answer
   * @param body a byte for each character, if {@code raw}
   * @param stalls whether the body never ends
   * @param headers names and values in turn
   */
  public record Reply(int status, String body, boolean raw, boolean stalls, List<String> headers) {
    public static Reply of(int status, String body, String... headers) {
      return new Reply(status, body, false, false, List.of(headers));
    }

    public static Reply bytes(int status, byte[] body, String... headers) {
      return new Reply(status, new String(body, ISO_8859_1), true, false, List.of(headers));
    }

    public static Reply hangUp() {
      return of(0, "");
    }

    /** A 200, with single quotes standing for double ones. */
    public static Reply json(String body, String... headers) {
      return of(200, body.replace('\'', '"'), headers);
    }

    public static Reply stalled() {
      return new Reply(200, "[", false, true, List.of());
    }
  }

  static {
    // Otherwise each answer waits 40 ms for an acknowledgement of its headers.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final HttpServer server;
  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private volatile Function<Call, Reply> answers = call -> Reply.json("{}");

  public WebServer() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 128);
    } catch (IOException failed) {
      throw new UncheckedIOException(failed);
    }
    server.setExecutor(Threads.pool());
    server.createContext("/", this::handle);
    server.start();
  }

  public void answer(Function<Call, Reply> how) {
    answers = how;
  }

  /** Gives these replies in turn, and the last from then on. */
  public void answer(Reply... replies) {
    AtomicInteger next = new AtomicInteger();
    answer(call -> replies[Math.min(next.getAndIncrement(), replies.length - 1)]);
  }

  private void handle(HttpExchange exchange) throws IOException {
    Call call =
        new Call(
            exchange.getRequestMethod(),
            exchange.getRequestURI().toString(),
            exchange.getRequestHeaders(),
            new String(exchange.getRequestBody().readAllBytes(), UTF_8),
            System.nanoTime());
    calls.add(call);
    Reply reply = answers.apply(call);
    if (reply.status() == 0) {
      throw new IOException("hanging up");
    }
    for (int at = 0; at < reply.headers().size(); at += 2) {
      exchange.getResponseHeaders().add(reply.headers().get(at), reply.headers().get(at + 1));
    }
    byte[] body = reply.body().getBytes(reply.raw() ? ISO_8859_1 : UTF_8);
    exchange.sendResponseHeaders(
        reply.status(), reply.stalls() ? 0 : body.length == 0 ? -1 : body.length);
    exchange.getResponseBody().write(body);
    exchange.getResponseBody().flush();
    if (!reply.stalls()) {
      exchange.close();
    }
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public List<Call> calls() {
    return calls;
  }

  public List<String> targets() {
    return calls.stream().map(Call::target).toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
