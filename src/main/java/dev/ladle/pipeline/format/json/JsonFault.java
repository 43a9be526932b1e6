package dev.ladle.pipeline.format.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.ladle.data.BadValue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says why a text is not JSON, without the parser's names and settings. */
final class JsonFault {
  private static final Pattern QUOTED = Pattern.compile("'(.+?)'");

  private JsonFault() {}

  /** The words that follow the file and line. */
  static String worded(JsonProcessingException wrong) {
    String message = wrong.getOriginalMessage();
    if (wrong instanceof StreamConstraintsException) {
      return " is past the limit of "
          + (message.contains("nesting")
              ? "1,000 levels of nesting"
              : message.startsWith("Number")
                  ? "1,000 characters in a number"
                  : message.startsWith("Name")
                      ? "50,000 characters in a key"
                      : "20,000,000 characters in a string");
    } else if (wrong instanceof JsonEOFException || message.contains("end-of-input")) {
      return " is not valid JSON: it ends in the middle of a value, as when a download is cut off";
    } else if (message.contains("code 0)")) {
      return " is not valid JSON; if it is UTF-16, set the option encoding";
    }
    return " is not valid JSON: " + (wrong instanceof RepeatedKey ? message : reason(message));
  }

  private static String reason(String message) {
    Matcher met = QUOTED.matcher(message);
    if (message.contains("CTRL-CHAR")) {
      return "it has a bare line break or control character; in a string, write a line break as \\n";
    } else if (message.contains("escape")) {
      return "a backslash in a string starts no escape; write it twice";
    } else if (message.contains("numeric value")) {
      return "a number has a leading zero or a part missing; put it in double quotes to read it as text";
    } else if (!met.find()) {
      return "something there is no JSON value";
    }
    return "%s cannot stand where it does; keys and text take double quotes, commas go only between values, and a missing value is null"
        .formatted(BadValue.shown(met.group(1)));
  }

  /** The parser would let the later value win. */
  static final class RepeatedKey extends JsonParseException {
    RepeatedKey(JsonParser parser, String key) {
      super(parser, "the key '" + key + "' stands twice in one object");
    }
  }
}
