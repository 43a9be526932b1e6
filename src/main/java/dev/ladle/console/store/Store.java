package dev.ladle.console.store;

import dev.ladle.console.Settings;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.Statement;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** What the console needs of its database beyond entities. */
@Singleton
public class Store {
  private final DataSource source;
  private final StoreLocation location;

  Store(DataSource source, Settings settings) {
    this.source = source;
    this.location = settings.store();
  }

  /** Puts what is committed on the disk. H2 by itself leaves that to the operating system. */
  public void sync() {
    if (location.embedded()) {
      try (Connection connection = source.getConnection();
          Statement statement = connection.createStatement()) {
        statement.execute("checkpoint sync");
      } catch (SQLException unwritable) {
        throw location.explain(unwritable);
      }
    }
  }

  /** Whether a write failed because another had taken its unique key first. */
  public static boolean isDuplicate(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLIntegrityConstraintViolationException) {
        return true;
      }
    }
    return false;
  }

  /** Whether the database could not be reached or used, so that trying again later may work. */
  public static boolean isOutage(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException sql) {
        // The classes of wrong data, a broken constraint and a wrong statement.
        return !String.valueOf(sql.getSQLState()).matches("(22|23|42).*");
      } else if (cause instanceof jakarta.transaction.RollbackException
          && Stream.of(cause.getSuppressed())
              .anyMatch(each -> each instanceof javax.transaction.xa.XAException)) {
        return true;
      }
    }
    return false;
  }

  /** The text, cut short if a column of this width cannot hold it. */
  public static String fit(String text, int width) {
    if (text.length() <= width) {
      return text;
    }
    int end = Character.isHighSurrogate(text.charAt(width - 2)) ? width - 2 : width - 1;
    return text.substring(0, end) + "…";
  }
}
