package dev.ladle.connection.database.portable;

import dev.ladle.core.Failure;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** The JDBC drivers that the operator has installed. They see nothing of Ladle's own classes. */
final class Drivers {
  private static final Map<List<Path>, List<Driver>> LOADED = new HashMap<>();

  private Drivers() {}

  static Driver accepting(String url) throws SQLException {
    Path folder = folder();
    for (Driver driver : in(folder)) {
      if (driver.acceptsURL(url)) {
        return driver;
      }
    }
    throw new Failure(
        "no driver for jdbc:%s is installed; put its jar in %s"
            .formatted(url.split(":")[1], folder));
  }

  private static Path folder() {
    String set = System.getenv("LADLE_DRIVERS");
    set = set == null || set.isBlank() ? System.getProperty("ladle.drivers") : set;
    return set == null
        ? Path.of(System.getProperty("user.home"), ".ladle", "drivers")
        : Path.of(set).toAbsolutePath();
  }

  private static synchronized List<Driver> in(Path folder) {
    try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
      List<Path> jars = files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
      List<Driver> drivers = LOADED.get(jars);
      if (drivers == null) {
        List<URL> urls = new ArrayList<>();
        for (Path jar : jars) {
          urls.add(jar.toUri().toURL());
        }
        ClassLoader loader =
            new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        drivers =
            ServiceLoader.load(Driver.class, loader).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
        LOADED.put(jars, drivers);
      }
      return drivers;
    } catch (IOException unreadable) {
      throw Failure.of("cannot read the drivers in " + folder, unreadable);
    } catch (ServiceConfigurationError | LinkageError broken) {
      throw new Failure(
          "a driver in " + folder + " cannot be loaded: " + broken.getMessage(), broken);
    }
  }
}
