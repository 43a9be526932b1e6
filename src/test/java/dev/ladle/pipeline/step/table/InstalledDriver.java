package dev.ladle.pipeline.step.table;

import dev.ladle.testing.Prerequisite;
import dev.ladle.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** HSQLDB, which Ladle does not ship: its jar in a drivers folder, and a server of its own. */
final class InstalledDriver implements AutoCloseable {
  private final org.hsqldb.server.Server server = new org.hsqldb.server.Server();
  private final TestDatabase database;

  InstalledDriver(Path folder) throws Exception {
    Path drivers = Files.createDirectories(folder.resolve("drivers"));
    Files.copy(
        Path.of(server.getClass().getProtectionDomain().getCodeSource().getLocation().toURI()),
        drivers.resolve("hsqldb.jar"));
    System.setProperty("ladle.drivers", drivers.toString());
    server.setLogWriter(null);
    server.setNoSystemExit(true);
    server.setAddress("127.0.0.1");
    server.setPort(Prerequisite.freePort());
    server.setDatabaseName(0, "test");
    server.setDatabasePath(0, "mem:" + UUID.randomUUID());
    server.start();
    String url = "jdbc:hsqldb:hsql://127.0.0.1:" + server.getPort() + "/test";
    database = new TestDatabase(url, "SA", "", Map.of("type", "jdbc", "url", url, "user", "SA"));
  }

  TestDatabase database() {
    return database;
  }

  @Override
  public void close() {
    System.clearProperty("ladle.drivers");
    server.shutdownWithCatalogs(org.hsqldb.Database.CLOSEMODE_IMMEDIATELY);
  }
}
