package dev.ladle.connection.database.type;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.core.Json;
import dev.ladle.data.batch.ColumnVector;
import java.io.IOException;
import java.util.regex.Pattern;

/** What a database can lose of JSON that it keeps as a tree, and not as the text that it got. */
public final class JsonChecks {
  private static final JsonFactory STRICT =
      JsonFactory.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();
  private static final Pattern LONG_NUMBER = Pattern.compile("[\\d.]{16}|\\d[eE][+-]?\\d");

  private JsonChecks() {}

  public static ColumnMapping refusingRepeatedKeys(ColumnMapping column) {
    return column.refusing(JsonChecks::repeatsKey, "has a key twice, and the table would keep one");
  }

  private static boolean repeatsKey(ColumnVector texts, int row) {
    try (JsonParser parser =
        STRICT.createParser(texts.bytes(), texts.start(row), texts.end(row) - texts.start(row))) {
      while (parser.nextToken() != null) {}
      return false;
    } catch (IOException invalid) {
      // Any other fault is for the database to name.
      return invalid instanceof JsonParseException
          && String.valueOf(invalid.getMessage()).startsWith("Duplicate");
    }
  }

  /** Whether it may hold a number that a double would not. */
  public static boolean mayHaveLongNumber(String json) {
    return LONG_NUMBER.matcher(json).find();
  }

  public static boolean isSame(String one, String other) {
    try {
      return Json.MAPPER
          .readTree(one)
          .equals(
              (JsonNode left, JsonNode right) ->
                  left.isNumber() && right.isNumber()
                      ? left.decimalValue().compareTo(right.decimalValue())
                      : left.equals(right) ? 0 : 1,
              Json.MAPPER.readTree(other));
    } catch (IOException invalid) {
      return false;
    }
  }
}
