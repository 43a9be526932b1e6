package dev.ladle.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.core.Json;
import dev.ladle.testing.WebServer.Call;
import dev.ladle.testing.WebServer.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Answers as the reference of Tableau's REST API says: one session a token, lists in pages (of two
 * here), and refreshes as jobs that end at their second poll.
 */
public final class TableauStandIn implements AutoCloseable {
  private record Item(String id, String name, String project) {}

  private static final String SITE = "/api/3.15/sites/site-1/";
  private static final List<Item> ITEMS =
      List.of(
          new Item("ads", "Ads", "Marketing"),
          new Item("orders", "Orders", "Sales"),
          new Item("sales-1", "Sales", "Finance"),
          new Item("sales-2", "Sales", "Drafts"),
          new Item("broken", "Broken", "Drafts"),
          new Item("endless", "Endless", "Drafts"),
          new Item("loss", "Profit & loss, 2024", "Finance"));

  private final WebServer server = new WebServer();
  private final List<String> events = new CopyOnWriteArrayList<>();
  private final Map<String, Integer> polls = new HashMap<>();
  private int session;
  private int queued;

  public TableauStandIn() {
    server.answer(this::answer);
  }

  private static Reply error(String code, String summary, String detail) {
    return Reply.of(
        Integer.parseInt(code.substring(0, 3)),
        Json.write(Map.of("error", Map.of("code", code, "summary", summary, "detail", detail))));
  }

  private synchronized Reply answer(Call call) {
    if (!"application/json".equals(call.header("Accept"))) {
      return Reply.of(200, "<tsResponse/>");
    } else if (call.path().endsWith("/auth/signin")) {
      return signIn(call.json().path("credentials"));
    } else if (!("session-" + session).equals(call.header("X-Tableau-Auth"))) {
      return error(
          "401002", "Unauthorized Access", "Invalid authentication credentials were provided.");
    } else if (call.path().endsWith("/auth/signout")) {
      events.add("sign out");
      return Reply.of(204, "");
    }
    String[] path = call.path().substring(SITE.length()).split("/");
    if (path.length == 1) {
      return list(path[0], call.query());
    } else if (path[0].equals("jobs")) {
      return job(call.method(), path[1]);
    } else if (queued-- > 0) {
      return error(
          "409093", "Resource Conflict", "Job is already queued. Not queuing a duplicate.");
    }
    events.add(call.method() + " " + String.join("/", path));
    polls.put(path[1], 0);
    return Reply.of(
        202, Json.write(Map.of("job", Map.of("id", path[1], "type", "RefreshExtract"))));
  }

  private Reply signIn(JsonNode credentials) {
    if (!credentials.path("personalAccessTokenSecret").asText().equals("pat-Secret")
        || !credentials.path("personalAccessTokenName").asText().equals("ladle")
        || !credentials.at("/site/contentUrl").asText().equals("acme")) {
      return error("401001", "Signin Error", "The personal access token you provided is invalid.");
    }
    events.add("sign in");
    return Reply.json(
        "{'credentials': {'token': 'session-" + ++session + "', 'site': {'id': 'site-1'}}}");
  }

  private static Reply list(String kinds, Map<String, String> query) {
    String filter = query.get("filter");
    if (filter != null && filter.matches(".*[,&].*")) {
      return error("400065", "Bad Request", "The filter is not valid.");
    }
    List<Item> all =
        ITEMS.stream()
            .filter(item -> filter == null || filter.equals("name:eq:" + item.name()))
            .toList();
    var page =
        all.stream()
            .skip(2L * (Integer.parseInt(query.get("pageNumber")) - 1))
            .limit(2)
            .map(
                item ->
                    Map.of(
                        "id",
                        item.id(),
                        "name",
                        item.name(),
                        "project",
                        Map.of("name", item.project())))
            .toList();
    return Reply.of(
        200,
        Json.write(
            Map.of(
                "pagination",
                Map.of("totalAvailable", String.valueOf(all.size())),
                kinds,
                page.isEmpty() ? Map.of() : Map.of(kinds.substring(0, kinds.length() - 1), page))));
  }

  private Reply job(String method, String id) {
    if (method.equals("PUT")) {
      events.add("cancel " + id);
      return Reply.json("{}");
    } else if (polls.merge(id, 1, Integer::sum) < 2 || id.equals("endless")) {
      return Reply.json("{'job': {'progress': '0', 'finishCode': '1'}}");
    }
    events.add("ended " + id);
    return Reply.json(
        id.equals("broken")
            ? "{'job': {'completedAt': '2024-01-01T00:00:00Z', 'finishCode': '1',"
                + " 'extractRefreshJob': {'notes': 'The database refused the login'}}}"
            : "{'job': {'completedAt': '2024-01-01T00:00:00Z', 'finishCode': '0', 'progress':"
                + " '100'}}");
  }

  /** The settings of a connection to it. */
  public String settings() {
    return "{type: tableau, url: '"
        + server.url()
        + "', site: acme, token-name: ladle, token: pat-Secret}";
  }

  /** As when something else signs in with the same token. */
  public synchronized void endSession() {
    session++;
  }

  public synchronized void queueAnotherRefresh() {
    queued = 1;
  }

  public List<String> events() {
    return events;
  }

  @Override
  public void close() {
    server.close();
  }
}
