package dev.ladle.pipeline.format.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;

/** Says why a text is not JSON, without the parser's names and settings. */
final class JsonFault {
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
    return " is not valid JSON: "
        + message
            .replaceFirst(
                "(?s)[:(]? ?(enable `|\\(start marker|\\(for \\w+ starting|\\(not recognized as one since).*",
                "")
            .replaceAll(" \\(code \\d+[^)]*\\)", "");
  }
}
