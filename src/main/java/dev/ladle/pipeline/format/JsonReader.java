package dev.ladle.pipeline.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.JsonPointerBasedFilter;
import com.fasterxml.jackson.core.filter.TokenFilter;
import dev.ladle.core.Failure;
import dev.ladle.core.Json;
import dev.ladle.data.Encoding;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams the objects of a JSON file: those of an array, or one after another. */
public final class JsonReader implements CellReader {
  private final String file;
  private final String pointer;
  private final JsonParser source;
  private final JsonParser parser;
  private final JsonRows rows = new JsonRows();
  private boolean inArray;
  private boolean found;

  /**
   * @param pointer a JSON pointer to the array; empty for the top
   */
  public JsonReader(SourceFile file, Encoding encoding, String pointer) throws IOException {
    this.file = file.path();
    this.pointer = pointer;
    source =
        Json.MAPPER
            .createParser(file.text(encoding))
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
    parser =
        pointer.isEmpty()
            ? source
            : new FilteringParserDelegate(
                source,
                new JsonPointerBasedFilter(pointer),
                TokenFilter.Inclusion.ONLY_INCLUDE_ALL,
                true);
  }

  /** The option {@code rows} as a pointer, whose first slash may be left out. */
  public static String pointer(@Nullable String rows) {
    return rows == null || rows.isEmpty() ? "" : rows.startsWith("/") ? rows : "/" + rows;
  }

  @Override
  public List<String> names() {
    return rows.names();
  }

  @Override
  public boolean hasHeader() {
    return false;
  }

  @Override
  public @Nullable Cells next() throws IOException {
    try {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        found = true;
        if (token == JsonToken.END_ARRAY || (token == JsonToken.START_ARRAY && !inArray)) {
          inArray = token == JsonToken.START_ARRAY;
        } else {
          long line = source.currentTokenLocation().getLineNr();
          return rows.cells(Json.MAPPER.readTree(parser), line);
        }
      }
    } catch (JsonProcessingException wrong) {
      String reason =
          wrong
              .getOriginalMessage()
              .replaceFirst("(?s)[:(]? ?(enable `|\\(start marker|\\(for \\w+ starting).*", "");
      String advice =
          reason.contains("code 0)") ? "; if it is UTF-16, set the option encoding" : "";
      throw new Failure(
          file
              + " line "
              + source.currentLocation().getLineNr()
              + " is not valid JSON: "
              + reason
              + advice,
          wrong);
    }
    if (!found && !pointer.isEmpty()) {
      throw new Failure(file + " has nothing at " + pointer + "; check the option rows");
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }
}
