package dev.ladle.connection.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.data.BadValue;
import dev.ladle.variable.JsonTemplate;
import dev.ladle.variable.Template;
import dev.ladle.variable.Value;
import dev.ladle.yaml.Checked;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The options by which a step or task describes its request. */
public interface RequestOptions extends Checked {
  String METHOD = "GET if left out, or POST when there is a body.";
  String PATH =
      "What follows the connection's url, perhaps with a query. Values are percent-encoded.";
  String HEADERS = "More headers for this request.";
  String JSON = "A body, written as YAML and sent as JSON.";
  String FORM = "A body of form fields, in place of json.";

  @Nullable Method method();

  @Nullable Template path();

  Map<String, Template> headers();

  @Nullable JsonTemplate json();

  Map<String, Template> form();

  default boolean hasBody() {
    return json() != null || !form().isEmpty();
  }

  default Method chosenMethod() {
    return Objects.requireNonNullElse(method(), hasBody() ? Method.POST : Method.GET);
  }

  @Override
  default void check(Objections objections) {
    if (json() != null && !form().isEmpty()) {
      objections.add("form", "a request has one body: json or form");
    }
  }

  /** The request as its variables make it. */
  default Request request(URI base) {
    JsonTemplate json = json();
    JsonNode body = json == null ? null : json.json();
    Request request = request(base, Map.of());
    return body == null ? request : request.sending(Request.Body.json(body));
  }

  /** The request with more values, such as a row's, and without its JSON body. */
  default Request request(URI base, Map<String, Value> more) {
    Template path = path();
    return new Request(
        chosenMethod(),
        Urls.below(base, path == null ? "" : expand(path.with(more))),
        texts(headers(), more),
        form().isEmpty() ? null : Request.Body.form(texts(form(), more)));
  }

  private String expand(Template path) {
    // With an empty id, a change to /users/${id} would be a change to all of /users/.
    String marked = path.escaped(value -> value.isEmpty() ? "\0" : Urls.encode(value));
    if (chosenMethod() != Method.GET
        && List.of(marked.split("\\?", 2)[0].split("/")).contains("\0")) {
      throw new BadValue(
          "a value in the path "
              + path
              + " is empty, so the "
              + chosenMethod()
              + " would go elsewhere");
    }
    return marked.replace("\0", "");
  }

  private static Map<String, String> texts(
      Map<String, Template> templates, Map<String, Value> more) {
    Map<String, String> texts = new LinkedHashMap<>();
    templates.forEach((name, template) -> texts.put(name, template.with(more).text()));
    return texts;
  }
}
