package dev.ladle.pipeline.step.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.ladle.connection.http.Answer;
import dev.ladle.connection.http.Pointer;
import dev.ladle.connection.http.Request;
import dev.ladle.core.Json;
import dev.ladle.core.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One answer of an API. Its body is in a file and is read as a stream, so it may be of any size.
 */
record Page(Request request, Answer answer, Path file) {
  private static final int MOST_SHOWN = 300;

  /** The value at a place, or the missing node. */
  JsonNode at(Pointer pointer) throws IOException {
    try (JsonParser json = open()) {
      return seek(json, pointer.path()) ? Json.MAPPER.readTree(json) : MissingNode.getInstance();
    }
  }

  /**
   * Gives each record: the items of the array at the place, or else the value itself. False if the
   * page has no such place.
   */
  boolean read(@Nullable Pointer place, Consumer<JsonNode> records) throws IOException {
    JsonPointer path = place == null ? JsonPointer.empty() : place.path();
    try (JsonParser json = open()) {
      if (json.currentToken() == null) {
        return true;
      } else if (!seek(json, path)) {
        return false;
      }
      // At the top, values may follow one another, a line each.
      do {
        if (json.currentToken() == JsonToken.START_ARRAY) {
          while (json.nextToken() != JsonToken.END_ARRAY) {
            records.accept(Json.MAPPER.readTree(json));
          }
        } else if (json.currentToken() != JsonToken.VALUE_NULL) {
          records.accept(Json.MAPPER.readTree(json));
        }
      } while (path.matches() && json.nextToken() != null);
      return true;
    }
  }

  private JsonParser open() throws IOException {
    JsonParser json = Json.MAPPER.createParser(file.toFile());
    try {
      json.nextToken();
      return json;
    } catch (JsonProcessingException other) {
      json.close();
      throw other;
    }
  }

  private static boolean seek(JsonParser json, JsonPointer path) throws IOException {
    JsonToken start = json.currentToken();
    if (start == null || path.matches() || !start.isStructStart()) {
      return start != null && path.matches();
    }
    for (int index = 0; !json.nextToken().isStructEnd(); index++) {
      boolean found =
          start == JsonToken.START_ARRAY
              ? path.matchesElement(index)
              : path.matchesProperty(json.currentName());
      if (start == JsonToken.START_OBJECT) {
        json.nextToken();
      }
      if (found) {
        return seek(json, path.tail());
      }
      json.skipChildren();
    }
    return false;
  }

  /** How the body starts, for a message. */
  String start(Secrets secrets) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String text =
          secrets
              .mask(new String(in.readNBytes(16 << 10), UTF_8))
              .replaceAll("[\\s\\p{Cntrl}]+", " ");
      return text.length() > MOST_SHOWN ? text.substring(0, MOST_SHOWN) + "…" : text;
    }
  }
}
