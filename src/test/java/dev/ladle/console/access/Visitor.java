package dev.ladle.console.access;

import dev.ladle.testing.ConsoleProcess;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.util.HashMap;
import java.util.Map;

/** Someone with a browser: keeps cookies, and sends forms with their CSRF token. */
final class Visitor {
  private final ConsoleProcess console;
  private final Map<String, String> cookies = new HashMap<>();

  Visitor(ConsoleProcess console) {
    this.console = console;
    get("/sign-in");
  }

  RequestSpecification request() {
    return console.anonymous().urlEncodingEnabled(false).accept("text/html,*/*").cookies(cookies);
  }

  Response get(String url) {
    return keep(request().get(url));
  }

  /** Fields are names and values in turn. */
  Response post(String path, String... fields) {
    RequestSpecification form =
        request().urlEncodingEnabled(true).formParam("csrf-token", cookies.get("csrf-token"));
    for (int index = 0; index < fields.length; index += 2) {
      form.formParam(fields[index], fields[index + 1]);
    }
    return keep(form.post(path));
  }

  /** Sends a form, and opens the page that it leads to. */
  Response follow(String path, String... fields) {
    return get(post(path, fields).header("Location"));
  }

  Response upload(String path, String name, byte[] content) {
    return keep(
        request()
            .multiPart("csrf-token", cookies.get("csrf-token"))
            .multiPart("upload", name, content)
            .post(path));
  }

  Response signIn(String name, String password) {
    return post("/sign-in", "name", name, "password", password);
  }

  Response setUp(String link, String password) {
    String key = link.substring(link.indexOf("key=") + 4);
    return post("/set-up", "key", key, "password", password, "again", password);
  }

  private Response keep(Response response) {
    cookies.putAll(response.cookies());
    cookies.values().removeIf(String::isEmpty);
    return response;
  }
}
