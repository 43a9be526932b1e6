package dev.ladle.pipeline.step.web;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.core.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an answer says around its rows: that something went wrong, or that there is more. APIs have
 * no standard for either, so this knows their usual words, compared without case or punctuation.
 */
final class Envelope {
  static final Envelope NONE = new Envelope(JsonNodeFactory.instance.objectNode(), null);

  /**
   * A key outside the rows.
   *
   * @param ours false inside another list's object, whose paging is its own
   */
  record Entry(String pointer, String word, JsonNode value, boolean ours) {
    @Override
    public String toString() {
      return pointer;
    }
  }

  private static final int MOST_ITEMS = 10;
  private static final int MOST_KEYS = 10_000;
  private static final int MOST_LEVELS = 8;

  private static final Pattern MORE =
      Pattern.compile(
          "(has|is)?(more|next)(pages?|results?|records?|items?|rows|data|entries)?(available|incollection)?"
              + "|(is)?truncated|exceededtransferlimit");
  private static final Pattern LAST = Pattern.compile("done|(is)?last(page)?|endofstream");
  private static final Pattern NEXT =
      Pattern.compile(
          "(odata)?next(page|records|results)?"
              + "(link|url|uri|href|cursor|token|offset|marker|key|number|start|startposition|batch)?"
              + "|continuation(token)?|lastevaluatedkey");
  private static final Pattern TOTAL =
      Pattern.compile("total(count|results|records|items|elements|entries|rows)|odatacount");
  private static final Pattern PAGES = Pattern.compile("totalpages|pagecount|lastpage|numpages");
  private static final Pattern POSITION =
      Pattern.compile("offset|limit|skip|startat|(current|per)?page(size)?");
  private static final Pattern ADDRESS = Pattern.compile("href|url|uri|link|value|\\d+");
  private static final Pattern ERROR = Pattern.compile("errors?|errormessages?|errormsg");
  private static final Pattern FINE = Pattern.compile("(?i)|0|2\\d\\d|ok|none|null|false|success");
  private static final Pattern UNFINISHED =
      Pattern.compile("(?i)fail(ed|ure)|pending|processing|queued|running|in.?progress|[45]\\d\\d");
  private static final Pattern OF_A_REFUSAL =
      Pattern.compile("error.*|message|code|status(code)?|ok|success|details?|(request|trace)id");

  private final ObjectNode top;
  private final List<Entry> entries = new ArrayList<>();

  private Envelope(ObjectNode top, @Nullable JsonPointer rows) {
    this.top = top;
    list(top, JsonPointer.empty(), rows == null ? "" : rows.toString(), true);
  }

  /**
   * Reads an answer that is one object, less its rows and the bulk of any other list.
   *
   * @param rows null if the object is itself the record
   */
  static Envelope read(JsonParser json, @Nullable JsonPointer rows) throws IOException {
    if (json.currentToken() != JsonToken.START_OBJECT) {
      return NONE;
    }
    JsonNode top = outline(json, rows, 0);
    return rows == null && json.nextToken() != null ? NONE : new Envelope((ObjectNode) top, rows);
  }

  private static JsonNode outline(JsonParser json, @Nullable JsonPointer rows, int level)
      throws IOException {
    if (!json.currentToken().isStructStart()) {
      return Json.MAPPER.readTree(json);
    }
    boolean isList = json.currentToken() == JsonToken.START_ARRAY;
    var items = JsonNodeFactory.instance.arrayNode();
    var keys = JsonNodeFactory.instance.objectNode();
    for (int index = 0; !json.nextToken().isStructEnd(); index++) {
      String key = isList ? String.valueOf(index) : json.currentName();
      if (!isList) {
        json.nextToken();
      }
      JsonPointer rest = rows == null ? null : rows.matchProperty(key);
      if ((rest != null && rest.matches())
          || level == MOST_LEVELS
          || index >= (isList ? MOST_ITEMS : MOST_KEYS)) {
        json.skipChildren();
      } else if (isList) {
        items.add(outline(json, rest, level + 1));
      } else {
        keys.set(key, outline(json, rest, level + 1));
      }
    }
    return isList ? items : keys;
  }

  private void list(JsonNode node, JsonPointer place, String rows, boolean ours) {
    if (node.isArray()) {
      for (int index = 0; index < node.size(); index++) {
        JsonNode item = node.get(index);
        JsonPointer inner = place.appendIndex(index);
        if (item.path("rel").asText(item.path("relation").asText()).equals("next")) {
          entries.add(new Entry(inner.toString(), "next", item, ours));
        }
        list(item, inner, rows, ours && rows.startsWith(inner + "/"));
      }
      return;
    }
    boolean own = ours && (place.matches() || rows.startsWith(place + "/") || !hasRecords(node));
    node.forEachEntry(
        (key, value) -> {
          JsonPointer inner = place.appendProperty(key);
          entries.add(new Entry(inner.toString(), word(key), value, own));
          list(value, inner, rows, own);
        });
  }

  private static boolean hasRecords(JsonNode node) {
    return node.propertyStream()
        .anyMatch(
            key ->
                key.getValue().path(0).isObject() && !word(key.getKey()).matches("links?|sort.*"));
  }

  private static String word(String key) {
    return key.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
  }

  private Optional<Entry> find(Pattern words, Predicate<JsonNode> test) {
    return entries.stream()
        .filter(key -> key.ours() && words.matcher(key.word()).matches() && test.test(key.value()))
        .findFirst();
  }

  private Stream<Entry> atTop() {
    return entries.stream().filter(key -> key.pointer().lastIndexOf('/') == 0);
  }

  /** Whether an object that would be one record holds a list of them. */
  boolean wrapsRecords() {
    return top.valueStream().anyMatch(JsonNode::isArray);
  }

  /** Whether it has no key that could be a record's own. */
  boolean isBare() {
    return atTop()
        .allMatch(key -> OF_A_REFUSAL.matcher(key.word()).matches() || key.value().isNull());
  }

  /** The key that says that the request failed, wholly or in part. */
  Optional<Entry> error() {
    return atTop()
        .filter(
            key ->
                switch (key.word()) {
                  case "ok", "success" -> is(false, key.value());
                  case "status" -> key.value().asText().matches("(?i)error|fail");
                  default -> ERROR.matcher(key.word()).matches() && isError(key.value());
                })
        .findFirst();
  }

  /** A status that explains an empty page. Beside rows it may describe whatever they belong to. */
  Optional<Entry> unfinished() {
    return atTop()
        .filter(
            key ->
                key.word().matches("status|state")
                    && UNFINISHED.matcher(key.value().asText()).matches())
        .findFirst();
  }

  private static boolean isError(JsonNode value) {
    if (value.has("code") && !value.path("code").isNull()) {
      return !FINE.matcher(value.path("code").asText()).matches();
    }
    return value.isContainerNode()
        ? value.valueStream().anyMatch(Envelope::isError)
        : !value.isNumber() && !FINE.matcher(value.asText()).matches();
  }

  /** The flag that says in so many words that more follows. */
  Optional<Entry> saysMore() {
    return find(MORE, value -> is(true, value))
        .or(
            () ->
                find(MORE, value -> value.asText().equals("1"))
                    .filter(key -> key.word().contains("more")))
        .or(() -> find(LAST, value -> is(false, value)));
  }

  /** Some APIs give a cursor on their last page too, to go on from another day. */
  boolean saysLast() {
    return saysMore().isEmpty()
        && find(MORE, value -> is(false, value))
            .or(() -> find(LAST, value -> is(true, value)))
            .isPresent();
  }

  /** On a first page with so many rows, a link, cursor or count that shows it is not the last. */
  Optional<Entry> leadsOn(long rows) {
    return find(NEXT, Envelope::hasValue)
        .or(() -> find(PAGES, value -> value.asLong() > 1 && !value.isBoolean()))
        .or(() -> find(POSITION, Envelope::isToken).filter(key -> key.word().equals("offset")))
        .or(() -> countsMoreThan(rows));
  }

  /** A bare "total" may be a sum of money, so it counts only beside an offset or the like. */
  Optional<Entry> countsMoreThan(long rows) {
    boolean paged = find(POSITION, JsonNode::isNumber).isPresent();
    return entries.stream()
        .filter(key -> TOTAL.matcher(key.word()).matches() || (paged && key.word().equals("total")))
        .filter(key -> key.ours() && key.value().asText().matches("\\d+"))
        .filter(key -> key.value().asLong() > rows)
        .findFirst();
  }

  /** A key with a value and the name of one that is missing. In /next/href that name is "next". */
  Optional<Entry> namesake(JsonPointer missing) {
    JsonPointer place = missing;
    while (!place.matches()
        && !place.head().matches()
        && ADDRESS.matcher(word(place.last().getMatchingProperty())).matches()) {
      place = place.head();
    }
    String name = place.matches() ? "" : word(place.last().getMatchingProperty());
    // Where the name was shortened, what is left of the pointer is no other place.
    String own = place.toString();
    return entries.stream()
        .filter(key -> key.word().equals(name) && !key.pointer().equals(own))
        .filter(key -> hasValue(key.value()))
        .findFirst();
  }

  private static boolean is(boolean wanted, JsonNode value) {
    return value.asText().equalsIgnoreCase(String.valueOf(wanted));
  }

  private static boolean isToken(JsonNode value) {
    return value.isTextual() && !value.asText().matches("[-+:\\d]*");
  }

  private static boolean hasValue(JsonNode value) {
    return value.isContainerNode()
        ? value
            .propertyStream()
            .anyMatch(key -> !key.getKey().matches("rel|relation") && hasValue(key.getValue()))
        : !value.asText().matches("(?i)|0|-1|null|false");
  }
}
