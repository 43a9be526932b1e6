package dev.ladle.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ladle.core.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A database server on a free loopback port. It offers TLS, and ends with the JVM at the latest.
 */
public abstract class DatabaseServer implements AutoCloseable {
  public static final String USER = "etl";
  public static final String PASSWORD = "test-Secret-17";

  final Path folder;
  private final String type;
  private final int port;
  private final AtomicInteger databases = new AtomicInteger();
  private Process process;

  DatabaseServer(String type) {
    this.type = type;
    Path openssl = Prerequisite.program("openssl", "the package openssl");
    try {
      folder = Files.createTempDirectory("ladle-" + type);
      port = Prerequisite.freePort();
    } catch (IOException failed) {
      throw new UncheckedIOException(failed);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    run(
        List.of(
            openssl.toString(),
            "req",
            "-x509",
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:prime256v1",
            "-nodes",
            "-subj",
            "/CN=ladle-test",
            "-addext",
            "subjectAltName=IP:127.0.0.1",
            "-keyout",
            "key.pem",
            "-out",
            "certificate.pem"));
  }

  abstract List<String> command();

  /** The database that exists from the start. */
  abstract String firstDatabase();

  public int port() {
    return port;
  }

  /** Its self-signed certificate, which names 127.0.0.1 and not localhost. */
  public Path certificate() {
    return folder.resolve("certificate.pem");
  }

  public TestDatabase newDatabase() {
    String name = "test" + databases.incrementAndGet();
    database(firstDatabase()).sql("create database " + name);
    return database(name);
  }

  private TestDatabase database(String name) {
    String url =
        type.equals("postgresql")
            ? "jdbc:postgresql://127.0.0.1:%d/%s?sslmode=disable"
            : "jdbc:mariadb://127.0.0.1:%d/%s?allowPublicKeyRetrieval=true";
    return new TestDatabase(
        url.formatted(port, name),
        USER,
        PASSWORD,
        Map.of(
            "type",
            type,
            "host",
            "127.0.0.1",
            "port",
            String.valueOf(port),
            "database",
            name,
            "user",
            USER,
            "password",
            PASSWORD));
  }

  /** Starts it, or starts it again after {@link #kill}, and waits until it answers. */
  public final synchronized void launch() {
    process = spawn(command());
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(50))
        .failFast(() -> assertThat(process.isAlive()).as(this::log).isTrue())
        .ignoreException(IllegalStateException.class)
        .until(() -> !database(firstDatabase()).rows("select 1").isEmpty());
  }

  /** Ends it without warning. */
  public synchronized void kill() {
    if (process != null) {
      List<ProcessHandle> children = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      children.forEach(ProcessHandle::destroyForcibly);
    }
  }

  final void run(List<String> command) {
    assertThat(spawn(command).onExit().join().exitValue()).as(this::log).isZero();
  }

  private Process spawn(List<String> command) {
    try {
      return new ProcessBuilder(command)
          .directory(folder.toFile())
          .redirectErrorStream(true)
          .redirectOutput(folder.resolve("log").toFile())
          .start();
    } catch (IOException failed) {
      throw new UncheckedIOException(failed);
    }
  }

  final Path write(String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException failed) {
      throw new UncheckedIOException(failed);
    }
  }

  private String log() {
    return org.assertj.core.util.Files.contentOf(folder.resolve("log").toFile(), UTF_8);
  }

  @Override
  public void close() {
    kill();
    try {
      Disk.deleteTree(folder);
    } catch (IOException failed) {
      throw new UncheckedIOException(failed);
    }
  }
}
