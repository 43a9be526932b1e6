package dev.ladle.connection;

import dev.ladle.core.Cancellation;
import java.util.List;

/** A client that can tell people something. */
public interface Messenger extends Client {
  /**
   * News in plain text.
   *
   * @param link where to read more, or empty
   */
  record News(String headline, String details, String link) {}

  /**
   * @param to mail addresses, or channels; for Slack, none means the connection's own
   */
  void announce(News news, List<String> to, Cancellation cancellation);

  /** Whether {@link #announce} must be told whom to tell. */
  boolean needsRecipients();
}
