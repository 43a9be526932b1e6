package dev.ladle.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.testing.WebServer.Call;
import dev.ladle.testing.WebServer.Reply;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

/** Answers as Slack's documentation says that a webhook and the Web API do. */
public final class SlackStandIn implements AutoCloseable {
  public static final String TOKEN = "bot-Secret";
  private static final String HOOK = "/services/T1/B1/hook-Secret";

  private final WebServer server = new WebServer();
  private final List<JsonNode> messages = new CopyOnWriteArrayList<>();
  private final AtomicBoolean busy = new AtomicBoolean();

  public SlackStandIn() {
    server.answer(this::answer);
  }

  private Reply answer(Call call) {
    if (busy.getAndSet(false)) {
      return Reply.of(429, "rate_limited", "Retry-After", "0");
    } else if (call.path().startsWith("/api/")) {
      return api(call);
    } else if (!call.path().equals(HOOK)) {
      return Reply.of(404, "no_service");
    } else if (!call.json().has("text")) {
      return Reply.of(400, "no_text");
    }
    messages.add(call.json());
    return Reply.of(200, "ok");
  }

  private Reply api(Call call) {
    if (!("Bearer " + TOKEN).equals(call.header("Authorization"))) {
      return Reply.json("{'ok': false, 'error': 'invalid_auth'}");
    } else if (call.path().equals("/api/auth.test")) {
      return Reply.json("{'ok': true, 'team': 'Acme', 'user': 'ladle'}");
    } else if (!call.json().path("channel").asText().equals("#alerts")) {
      return Reply.json("{'ok': false, 'error': 'not_in_channel'}");
    }
    messages.add(call.json());
    return Reply.json("{'ok': true, 'ts': '1.1'}");
  }

  /** The settings of a connection by webhook. */
  public String webhook() {
    return "{type: slack, url: '" + server.url() + HOOK + "'}";
  }

  /** The settings of a connection by a bot, which is in #alerts alone. */
  public String bot() {
    return "{type: slack, token: %s, channel: '#alerts', api-url: '%s/api'}"
        .formatted(TOKEN, server.url());
  }

  public void limitOnce() {
    busy.set(true);
  }

  public List<JsonNode> messages() {
    return messages;
  }

  public List<String> texts() {
    return messages.stream().map(message -> message.path("text").asText()).toList();
  }

  @Override
  public void close() {
    server.close();
  }
}
