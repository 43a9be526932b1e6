package dev.ladle.console.store;

import dev.ladle.console.Settings;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;

/** Quarkus fixes its driver when the jar is built. This one leads to H2 or MariaDB at run time. */
public final class StoreDriver implements Driver {
  private final StoreLocation location = Settings.current().store();

  @Override
  public Connection connect(String url, Properties ignored) throws SQLException {
    return location.connect();
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.equals("jdbc:ladle:");
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties ignored) {
    return new DriverPropertyInfo[0];
  }

  @Override
  public int getMajorVersion() {
    return 1;
  }

  @Override
  public int getMinorVersion() {
    return 0;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }
}
